#include "runtime/launch/program.h"

#include "config/catalog/stacks.h"
#include "models/libraries/mpi/mpi_layer.h"
#include "runtime/launch/host_limits.h"
#include "runtime/launch/launcher.h"
#include "runtime/libc/shims.h"
#include "runtime/x86_64/host.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

static struct {
    const char *path, *scratch_folder;
    loader_t *loader;
    GHashTable *imports, *variables;
    void *handle;
    int started; /* ranks start in order */
} program;

const loader_t *program_loader;

location_t program_locate(const void *address)
{
    return program_loader != NULL ? loader_locate(program_loader, address) : (location_t){0};
}

static bool is_private(const void *address)
{
    return program_locate(address).module != NULL;
}

const char *program_describe(const void *address)
{
    static char text[256];
    location_t at = program_locate(address);
    Dl_info info = {0};
    if (dladdr(at.module != NULL ? at.module->linked + at.offset : address, &info) == 0) {
        g_snprintf(text, sizeof text, "address %#tx", (ptrdiff_t)address);
        return text;
    }
    const char *path = at.module != NULL ? at.module->path : info.dli_fname;
    size_t offset = at.module != NULL ? at.offset : (uintptr_t)address - (uintptr_t)info.dli_fbase;
    g_snprintf(text, sizeof text, "%s+%#zx%s%s",
               strrchr(path, '/') != NULL ? strrchr(path, '/') + 1 : path, offset,
               info.dli_sname != NULL ? " in " : "", info.dli_sname != NULL ? info.dli_sname : "");
    return text;
}

G_NORETURN static void fail_to_load(const GError *error)
{
    const char *advice = "";
    if (g_error_matches(error, LOADER_ERROR, LOADER_ERROR_PROGRAM)) {
        engine_fail(2, "%s", error->message);
    } else if (g_error_matches(error, LOADER_ERROR, LOADER_ERROR_MAPPING)) {
        advice = host_limits_advise();
    } else if (strstr(error->message, "static TLS") != NULL) {
        advice = "; compile without -ftls-model=initial-exec, or set GLIBC_TUNABLES to "
                 "glibc.rtld.optional_static_tls=BYTES, with room for all ranks' variables";
    } else if (error->domain == G_FILE_ERROR || strstr(error->message, "map segment") != NULL) {
        advice = "; TMPDIR must have room, and allow programs to run";
    }
    engine_fail(1, "cannot load '%s' for %d ranks: %s%s", program.path, job_size(), error->message,
                advice);
}

/* SimGrid has an MPI too, and a call that reached it would go silently wrong. */
static void check_import(const char *symbol, void *path)
{
    Dl_info found;
    g_hash_table_add(program.imports, (void *)symbol);
    /* These libraries let a rank spin on a flag, which ends only as the counter interrupts it. */
    if (interface_is_shmem_call(symbol) || strcmp(symbol, "ap_init") == 0) {
        cpu_keep_counter();
    }
    bool is_mpi = g_ascii_strncasecmp(symbol + (g_ascii_tolower(*symbol) == 'p'), "mpi_", 4) == 0;
    if (is_mpi && dladdr(dlsym(RTLD_DEFAULT, symbol), &found) != 0 &&
        strstr(found.dli_fname, "libsimgrid") != NULL) {
        engine_fail(2, "'%s' calls %s, which Orrery does not provide", (const char *)path, symbol);
    }
}

bool program_imports(const char *symbol)
{
    return g_hash_table_contains(program.imports, symbol);
}

void program_prepare(const char *path, const char *scratch_folder)
{
    program.path = path;
    program.scratch_folder = scratch_folder;
    program.imports = g_hash_table_new(g_str_hash, g_str_equal);
    program.variables = g_hash_table_new(g_str_hash, g_str_equal);
    if (scratch_folder == NULL) {
        return;
    }
    GError *error = NULL;
    program.loader = loader_read(path, &error);
    if (program.loader == NULL) {
        engine_fail(2, "%s", error->message);
    }
    FOR_EACH_MODULE (module, program.loader) {
        elf_image_visit_imports(&module->image, check_import, module->path);
    }
}

/* The constants that hold addresses lie within a writable segment, so they are listed first. */
void program_list_segments(segment_sink_t add)
{
    for (int rank = 0; program.loader != NULL && rank < job_size(); rank++) {
        FOR_EACH_MODULE (module, program.loader) {
            char *base = loader_base(program.loader, rank, module);
            FOR_EACH_SEGMENT (part, module, PT_GNU_RELRO) {
                add(rank, (segment_t){base + part->p_vaddr, part->p_memsz, false});
            }
            FOR_EACH_SEGMENT (part, module, PT_LOAD) {
                add(rank,
                    (segment_t){base + part->p_vaddr, part->p_memsz, (part->p_flags & PF_W) != 0});
            }
        }
    }
}

G_NORETURN static void run_built_in(void)
{
    if (program.handle == NULL) {
        cpu_resume(true);
        program.handle = dlopen(program.path, LOADER_BINDING);
        cpu_pause();
    }
    if (program.handle == NULL) {
        engine_fail(1, "cannot load '%s': %s", program.path, dlerror());
    }
    int (*main_function)(int, char **, char **) = NULL;
    *(void **)&main_function = dlsym(program.handle, "main");
    rank_run_main(main_function);
}

static void run_destructors(void)
{
    for (int rank = 0; rank < program.started; rank++) {
        loader_destruct(program.loader, rank);
    }
}

/* For the trampolines of nested functions and of Fortran's internal procedures. */
static void allow_code_on_stack(char *page)
{
    size_t bytes = (size_t)launcher_param(PARAM_PROCESS_STACK) / HOST_PAGE_BYTES * HOST_PAGE_BYTES;
    FOR_EACH_MODULE (module, program.loader) {
        FOR_EACH_SEGMENT (part, module, PT_GNU_STACK) {
            if ((part->p_flags & PF_X) != 0) {
                mprotect(page - bytes, bytes, PROT_READ | PROT_WRITE | PROT_EXEC);
            }
        }
    }
}

/* The dynamic linker is asked only once, since every rank asks for the same. */
static void *find_own_variable(const char *symbol)
{
    void *linked = NULL;
    if (!g_hash_table_lookup_extended(program.variables, symbol, NULL, &linked)) {
        linked = dlsym(program_loader->handle, symbol);
        dlerror();
        g_hash_table_insert(program.variables, g_strdup(symbol), linked);
    }
    return is_private(linked) ? loader_translate(program_loader, rank_self(), linked) : NULL;
}

void program_run(char **argv)
{
    loader_t *loader = program.loader;
    if (loader == NULL) {
        run_built_in();
    }
    if (program_loader == NULL) {
        GError *error = NULL;
        loader->replacements = shims_linker_replacements;
        if (!loader_link(loader, job_size(), program.scratch_folder, &error)) {
            fail_to_load(error);
        }
        program_loader = loader;
        atexit(run_destructors);
        cpu_load_program(&(cpu_program_t){loader->later_copies, loader->copy_bytes, is_private,
                                          program_describe});
    }
    /* Every rank's frames start on a page, since the work of string functions depends on that. */
    char *frame = __builtin_frame_address(0);
    size_t offset = (uintptr_t)frame % HOST_PAGE_BYTES;
    *(volatile char *)g_alloca(offset + 1) = 0;
    allow_code_on_stack(frame - offset);
    int rank = rank_self();
    loader_relocate(loader, rank);
    program.started = rank + 1;
    FOR_EACH_MODULE (module, loader) {
        FOR_EACH_SEGMENT (part, module, PT_LOAD) {
            cpu_expect_page_faults(loader_base(loader, rank, module) + part->p_vaddr +
                                       part->p_filesz,
                                   part->p_memsz - part->p_filesz);
        }
    }
    cpu_resume(true);
    loader_construct(loader, rank, argv);
    cpu_pause();
    mpi_layer_find_sentinels(find_own_variable);
    const elf_image_t *image = &program.loader->modules->image;
    char *base = loader_base(loader, rank, program.loader->modules);
    job_rank(rank_self())->globals =
        base + elf_image_dynamic_value(image, DT_PLTGOT, 0) - CACHE_LINE_BYTES;

    /* The entry point finds main even if that is hidden, and hands it to the shim of
     * __libc_start_main. */
    void (*entry)(void) = NULL;
    *(void **)&entry = base + elf_image_header(image)->e_entry;
    entry();
    abort();
}
