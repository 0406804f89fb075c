/* The dynamic linker knows only copy 0 of the program. These calls put their question to it in
 * terms of that copy, and answer in terms of the caller's. */
#include "runtime/binary/mpi_abi.h"
#include "runtime/kernel/kernel.h"
#include "runtime/launch/opened.h"
#include "runtime/libc/own_library.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>
#include <string.h>

#define CALLER caller_at(__builtin_return_address(0))

/* It lies in the storage of the rank's thread, and is interned. */
static _Thread_local const char *failure __attribute__((tls_model("initial-exec")));

static const module_t *caller_at(const void *address)
{
    const module_t *module = loader_locate(address).module;
    const loader_t *program = kernel_thread_storage()->program;
    return module != NULL && module != program->c_library ? module : program->modules;
}

/* A function apart, so that it finds the variable anew once the thread pointer has changed. */
__attribute__((noinline)) static void *note_outcome(void *result, const char *message)
{
    failure = result == NULL ? message : NULL;
    return result;
}

static void *resume_with(void *result, const char *message)
{
    const char *hosts = dlerror();
    message = g_intern_string(message != NULL ? message : hosts);
    cpu_resume(true);
    return note_outcome(result, message);
}

static const char *take_failure(void)
{
    const char *message = failure;
    failure = NULL;
    return message;
}

static void *open_library(const char *name, int flags)
{
    const module_t *caller = CALLER;
    const char *message = NULL;
    cpu_pause();
    if (name != NULL && *name != '\0') {
        name = mpi_abi_is_mpich(name) ? ORRERY_SONAME : opened_find(caller, name, flags, &message);
    }
    /* Were a copied one made global, all that is opened later would bind to copy 0. */
    return resume_with(message == NULL ? dlopen(name, RTLD_NOW | RTLD_NOLOAD) : NULL, message);
}

static void *open_in_namespace(Lmid_t namespace, const char *name, int flags)
{
    return namespace == LM_ID_BASE ? open_library(name, flags)
                                   : note_outcome(NULL, "Orrery has no namespaces for dlmopen()");
}

static int close_library(void *handle)
{
    cpu_pause();
    loader_note_close(handle);
    cpu_resume(true);
    return 0;
}

/* To the dynamic linker, the main program is the launcher, and no copied library is global. */
static void *find(const module_t *caller, void *handle, const char *name, const char *version)
{
    void (*function)(void) = version != NULL ? (void (*)(void))dlvsym : (void (*)(void))dlsym;
    tls_thread_t *thread = kernel_thread_storage();
    cpu_pause();
    handle = handle != _r_debug.r_map ? handle : RTLD_DEFAULT;
    void *found = loader_call_from(caller, function, handle, name, version);
    FOR_EACH_LOADER (loader) {
        if (found == NULL && handle == RTLD_DEFAULT && loader->program == thread->program &&
            loader->is_global && loader->is_relocated[thread->copy]) {
            found = loader_call_from(caller, function, loader->handle, name, version);
        }
    }
    return resume_with(tls_translate_symbol(thread, name, found), NULL);
}

static void *find_symbol(void *handle, const char *name)
{
    return find(CALLER, handle, name, NULL);
}

static void *find_version(void *handle, const char *name, const char *version)
{
    return find(CALLER, handle, name, version);
}

static int describe_fully(const void *address, Dl_info *info, void **extra, int flags)
{
    cpu_pause();
    location_t at = loader_locate(address);
    int is_found = dladdr1(loader_translate(0, address), info, extra, flags);
    if (is_found && at.module != NULL) {
        info->dli_fname = at.module->path;
        info->dli_fbase = loader_base(at.module, at.copy);
        info->dli_saddr = loader_translate(at.copy, info->dli_saddr);
    }
    cpu_resume(true);
    return is_found;
}

static int describe(const void *address, Dl_info *info)
{
    return describe_fully(address, info, NULL, 0);
}

static int ask_about(void *handle, int request, void *answer)
{
    cpu_pause();
    return resume_with(dlinfo(handle, request, answer) == 0 ? answer : NULL, NULL) != NULL ? 0 : -1;
}

/* They have their original paths, from which Fortran's backtrace reads its line numbers. */
static int list_modules(int (*visit)(struct dl_phdr_info *, size_t, void *), void *data)
{
    const tls_thread_t *thread = kernel_thread_storage();
    int outcome = 0;
    FOR_EACH_LOADER (loader) {
        bool is_own = loader->program == thread->program && loader->is_relocated[thread->copy];
        for (const module_t *module = is_own ? loader->modules : NULL;
             module != NULL && outcome == 0; module = module->next) {
            struct dl_phdr_info info = {.dlpi_addr = (uintptr_t)loader_base(module, thread->copy),
                                        .dlpi_name = module->path,
                                        .dlpi_phdr = module->segments,
                                        .dlpi_phnum = (Elf64_Half)module->segment_count};
            outcome = visit(&info, offsetof(struct dl_phdr_info, dlpi_adds), data);
        }
    }
    return outcome;
}

static char **name_frames(void *const *frames, int count)
{
    void **linked = g_newa(void *, (size_t)MAX(count, 1));
    for (int i = 0; i < count; i++) {
        linked[i] = loader_translate(0, frames[i]);
    }
    return RANKS_OWN(backtrace_symbols)(linked, count);
}

static void print_frames(void *const *frames, int count, int file)
{
    for (int i = 0; i < count; i++) {
        RANKS_OWN(backtrace_symbols_fd)(&(void *){loader_translate(0, frames[i])}, 1, file);
    }
}

/* The unwinder finds a function's tables with this. */
static int find_object(void *address, struct dl_find_object *result)
{
    location_t at = loader_locate(address);
    int outcome =
        _dl_find_object(at.module != NULL ? at.module->linked + at.offset : address, result);
    if (outcome == 0 && at.module != NULL) {
        result->dlfo_eh_frame = loader_translate(at.copy, result->dlfo_eh_frame);
        result->dlfo_map_start = loader_base(at.module, at.copy);
        result->dlfo_map_end = (char *)result->dlfo_map_start + at.module->bytes;
    }
    return outcome;
}

/* The kernel gives a rank's thread its variables, but never hears of a forked child's. */
static void *adopt_thread(void *pointer)
{
    if (cpu_is_child()) {
        cpu_pause();
        const tls_thread_t *parent = kernel_thread_storage();
        tls_thread_t own = {.pointer = pointer, .program = parent->program, .copy = parent->copy};
        tls_start_thread(g_memdup2(&own, sizeof own));
        cpu_resume(true);
    }
    return control_block_adopt(pointer);
}

const replacement_t linker_replacements[] = {REPLACEMENT("_dl_allocate_tls", adopt_thread),
                                             REPLACEMENT("_dl_allocate_tls_init", adopt_thread),
                                             REPLACEMENT("dlopen", open_library),
                                             REPLACEMENT("dlmopen", open_in_namespace),
                                             REPLACEMENT("dlclose", close_library),
                                             REPLACEMENT("dlsym", find_symbol),
                                             REPLACEMENT("dlvsym", find_version),
                                             REPLACEMENT("dlerror", take_failure),
                                             REPLACEMENT("dladdr", describe),
                                             REPLACEMENT("dladdr1", describe_fully),
                                             REPLACEMENT("dlinfo", ask_about),
                                             REPLACEMENT("dl_iterate_phdr", list_modules),
                                             REPLACEMENT("_dl_find_object", find_object),
                                             REPLACEMENT("backtrace_symbols", name_frames),
                                             REPLACEMENT("backtrace_symbols_fd", print_frames),
                                             {0}};

/* glibc's struct dlfcn_hook. It opens its own plug-ins, such as the unwinder and those of iconv(),
 * through the last four. */
#define HOOK(function) ((void (*)(void))(function))
void (*const linker_hooks[])(void) = {
    HOOK(open_library),      HOOK(close_library), HOOK(find_symbol),    HOOK(find_version),
    HOOK(take_failure),      HOOK(describe),      HOOK(describe_fully), HOOK(ask_about),
    HOOK(open_in_namespace), HOOK(open_library),  HOOK(find_symbol),    HOOK(find_version),
    HOOK(close_library)};
