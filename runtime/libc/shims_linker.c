/* The dynamic linker knows only copy 0 of the program. These calls put their question to it in
 * terms of that copy, and answer in terms of the caller's. */
#include "runtime/libc/shims.h"

#include <execinfo.h>
#include <link.h>

#define CALLER program_locate(__builtin_return_address(0))

/* The search path and the scope of a symbol depend on which module makes the call. */
static void *call_from(location_t caller, void (*function)(void), const void *first,
                       const void *second, const void *third)
{
    const module_t *module = caller.module != NULL ? caller.module : program_loader->modules;
    void *(*stub)(const void *, const void *, const void *, void (*)(void)) = NULL;
    *(void **)&stub = module->linked + module->call_stub;
    return stub(first, second, third, function);
}

static void *open_library(const char *name, int flags)
{
    FOR_EACH_MODULE (module, program_loader) {
        if (g_strcmp0(name, module->name) == 0 || g_strcmp0(name, module->path) == 0) {
            /* Were it made global, all that is opened later would bind to copy 0. */
            return dlopen(module->linked_path, flags & ~RTLD_GLOBAL);
        }
    }
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): it is passed on in a register */
    return call_from(CALLER, (void (*)(void))dlopen, name, GINT_TO_POINTER(flags), NULL);
}

static void *find_symbol(void *handle, const char *name)
{
    void *found = call_from(CALLER, (void (*)(void))dlsym, handle, name, NULL);
    return loader_translate_symbol(program_loader, CALLER.copy, name, found);
}

static void *find_version(void *handle, const char *name, const char *version)
{
    void *found = call_from(CALLER, (void (*)(void))dlvsym, handle, name, version);
    return loader_translate_symbol(program_loader, CALLER.copy, name, found);
}

static int describe_fully(const void *address, Dl_info *info, void **extra, int flags)
{
    location_t at = program_locate(address);
    int is_found = dladdr1(loader_translate(program_loader, 0, address), info, extra, flags);
    if (is_found && at.module != NULL) {
        info->dli_fname = at.module->path;
        info->dli_fbase = loader_base(program_loader, at.copy, at.module);
        info->dli_saddr = loader_translate(program_loader, at.copy, info->dli_saddr);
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
    FOR_EACH_MODULE (module, program_loader) {
        struct dl_phdr_info info = {.dlpi_addr =
                                        (uintptr_t)loader_base(program_loader, CALLER.copy, module),
                                    .dlpi_name = module->path,
                                    .dlpi_phdr = module->segments,
                                    .dlpi_phnum = (Elf64_Half)module->segment_count};
        int outcome = visit(&info, offsetof(struct dl_phdr_info, dlpi_adds), data);
        if (outcome != 0) {
            return outcome;
        }
    }
    return dl_iterate_phdr(visit, data);
}

static char **name_frames(void *const *frames, int count)
{
    g_autofree void **linked = g_new(void *, (size_t)count);
    for (int i = 0; i < count; i++) {
        linked[i] = loader_translate(program_loader, 0, frames[i]);
    }
    return backtrace_symbols(linked, count);
}

static void print_frames(void *const *frames, int count, int file)
{
    for (int i = 0; i < count; i++) {
        backtrace_symbols_fd(&(void *){loader_translate(program_loader, 0, frames[i])}, 1, file);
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
    location_t at = program_locate(address);
    int outcome = real(at.module != NULL ? at.module->linked + at.offset : address, result);
    if (outcome == 0 && at.module != NULL) {
        result->dlfo_eh_frame = loader_translate(program_loader, at.copy, result->dlfo_eh_frame);
        result->dlfo_map_start = loader_base(program_loader, at.copy, at.module);
        result->dlfo_map_end = (char *)result->dlfo_map_start + at.module->bytes;
    }
    return outcome;
}
