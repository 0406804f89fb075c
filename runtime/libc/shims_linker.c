/* The dynamic linker knows only copy 0 of the program. These calls put their question to it in
 * terms of that copy, and answer in terms of the caller's. */
#include "runtime/binary/mpi_abi.h"
#include "runtime/launch/opened.h"
#include "runtime/libc/shims.h"

#include <execinfo.h>
#include <link.h>
#include <string.h>

#define CALLER caller_at(__builtin_return_address(0))

static location_t caller_at(const void *address)
{
    location_t at = loader_locate(address);
    return at.module != NULL ? at : program_running();
}

/* Only a rank's first thread can load a library for it. */
static const char *find_copied(location_t caller, const char *name, int flags, bool is_first_thread)
{
    if (mpi_abi_is_mpich(name)) {
        return ORRERY_SONAME;
    }
    g_autofree char *expanded = loader_expand_origin(caller.module, name);
    g_autofree char *wanted = strchr(expanded, '/') != NULL
                                  ? g_canonicalize_filename(expanded, NULL)
                                  : g_strdup(expanded);
    const module_t *module = is_first_thread && (flags & RTLD_NOLOAD) == 0
                                 ? opened_find(caller.module, wanted, flags)
                                 : loader_find(caller.module->loader, wanted);
    return module != NULL && module->loader->is_relocated[caller.copy] ? module->linked_path : NULL;
}

static void *open_library(const char *name, int flags)
{
    location_t caller = CALLER;
    if (name == NULL || *name == '\0') {
        return dlopen(NULL, flags);
    }
    bool had_control = cpu_pause();
    const char *copied = find_copied(caller, name, flags, had_control);
    cpu_resume(had_control);
    if (copied != NULL) {
        /* Were it made global, all that is opened later would bind to copy 0. */
        return dlopen(copied, flags & ~RTLD_GLOBAL);
    }
    g_autofree char *expanded = loader_expand_origin(caller.module, name);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): it is passed on in a register */
    return loader_call_from(caller.module, (void (*)(void))dlopen, expanded, GINT_TO_POINTER(flags),
                            NULL);
}

/* To the dynamic linker, the main program is the launcher, and no copied library is global. */
static void *find(location_t caller, void (*function)(void), void *handle, const char *name,
                  const char *version)
{
    const loader_t *own = caller.module->loader;
    handle = handle != _r_debug.r_map ? handle : RTLD_DEFAULT;
    void *found = loader_call_from(caller.module, function, handle, name, version);
    FOR_EACH_LOADER (loader) {
        if (found == NULL && handle == RTLD_DEFAULT && loader->program == own->program &&
            loader->is_global && loader->is_relocated[caller.copy]) {
            found = loader_call_from(caller.module, function, loader->handle, name, version);
        }
    }
    return loader_translate_symbol(own, caller.copy, name, found);
}

static void *find_symbol(void *handle, const char *name)
{
    return find(CALLER, (void (*)(void))dlsym, handle, name, NULL);
}

static void *find_version(void *handle, const char *name, const char *version)
{
    return find(CALLER, (void (*)(void))dlvsym, handle, name, version);
}

static int describe_fully(const void *address, Dl_info *info, void **extra, int flags)
{
    location_t at = loader_locate(address);
    int is_found = dladdr1(loader_translate(0, address), info, extra, flags);
    if (is_found && at.module != NULL) {
        info->dli_fname = at.module->path;
        info->dli_fbase = loader_base(at.module, at.copy);
        info->dli_saddr = loader_translate(at.copy, info->dli_saddr);
    }
    return is_found;
}

static int describe(const void *address, Dl_info *info)
{
    return describe_fully(address, info, NULL, 0);
}

/* The caller's modules come first, with their original paths, from which Fortran's backtrace reads
 * its line numbers. */
static int list_modules(int (*visit)(struct dl_phdr_info *, size_t, void *), void *data)
{
    location_t caller = CALLER;
    FOR_EACH_LOADER (loader) {
        if (loader->program != caller.module->loader->program ||
            !loader->is_relocated[caller.copy]) {
            continue;
        }
        FOR_EACH_MODULE (module, loader) {
            struct dl_phdr_info info = {.dlpi_addr = (uintptr_t)loader_base(module, caller.copy),
                                        .dlpi_name = module->path,
                                        .dlpi_phdr = module->segments,
                                        .dlpi_phnum = (Elf64_Half)module->segment_count};
            int outcome = visit(&info, offsetof(struct dl_phdr_info, dlpi_adds), data);
            if (outcome != 0) {
                return outcome;
            }
        }
    }
    return dl_iterate_phdr(visit, data);
}

static char **name_frames(void *const *frames, int count)
{
    g_autofree void **linked = g_new(void *, (size_t)count);
    for (int i = 0; i < count; i++) {
        linked[i] = loader_translate(0, frames[i]);
    }
    return backtrace_symbols(linked, count);
}

static void print_frames(void *const *frames, int count, int file)
{
    for (int i = 0; i < count; i++) {
        backtrace_symbols_fd(&(void *){loader_translate(0, frames[i])}, 1, file);
    }
}

const replacement_t shims_linker_replacements[] = {
    REPLACEMENT("dlopen", open_library),
    REPLACEMENT("dlsym", find_symbol),
    REPLACEMENT("dlvsym", find_version),
    REPLACEMENT("dladdr", describe),
    REPLACEMENT("dladdr1", describe_fully),
    REPLACEMENT("dl_iterate_phdr", list_modules),
    REPLACEMENT("backtrace_symbols", name_frames),
    REPLACEMENT("backtrace_symbols_fd", print_frames),
    {NULL, NULL}};

/* The unwinder, which is a shared library, finds a function's tables with this.
 * NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
EXPORT int _dl_find_object(void *address, struct dl_find_object *result)
{
    FIND_REAL(_dl_find_object);
    location_t at = loader_locate(address);
    int outcome = real(at.module != NULL ? at.module->linked + at.offset : address, result);
    if (outcome == 0 && at.module != NULL) {
        result->dlfo_eh_frame = loader_translate(at.copy, result->dlfo_eh_frame);
        result->dlfo_map_start = loader_base(at.module, at.copy);
        result->dlfo_map_end = (char *)result->dlfo_map_start + at.module->bytes;
    }
    return outcome;
}
