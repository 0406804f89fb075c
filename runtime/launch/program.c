#include "runtime/launch/program.h"

#include "config/catalog/stacks.h"
#include "models/libraries/mpi/mpi_layer.h"
#include "runtime/launch/host_limits.h"
#include "runtime/launch/launcher.h"
#include "runtime/launch/stand_in.h"
#include "runtime/libc/shims.h"
#include "runtime/x86_64/host.h"
#include "runtime/x86_64/thread_pointer.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

typedef struct program {
    job_program_t in_job;
    const char *folder;  /* in which its ranks start; or NULL */
    char **environment;  /* in use only if programs differ in that */
    loader_t *loader;    /* NULL for a built-in program */
    GHashTable *symbols; /* that have been sought in it */
} program_t;

static struct {
    program_t *programs;
    const char *scratch_folder;
    GHashTable *imports;
    bool has_own_variables;
    int entered_rank; /* -1 for none */
} run = {.entered_rank = -1};

static program_t *program_of(int rank)
{
    return &run.programs[job_rank(rank)->program->number];
}

static int copy_of(int rank)
{
    return rank - job_rank(rank)->program->first_rank;
}

location_t program_running(void)
{
    int rank = MAX(run.entered_rank, 0);
    return (location_t){copy_of(rank), program_of(rank)->loader->modules, 0};
}

static bool is_private(const void *address)
{
    return loader_locate(address).module != NULL;
}

const char *program_describe(const void *address)
{
    static char text[256];
    location_t at = loader_locate(address);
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

void program_fail_to_load(const char *path, const GError *error)
{
    const char *advice = "";
    if (g_error_matches(error, LOADER_ERROR, LOADER_ERROR_PROGRAM)) {
        engine_fail(2, "%s", error->message);
    } else if (strstr(error->message, "undefined symbol: _ZN3MPI") != NULL) {
        engine_fail(2, "%s; Orrery lacks the C++ bindings that MPI 3.0 removed, so use the C calls",
                    error->message);
    } else if (strstr(error->message, "undefined symbol") != NULL) {
        engine_fail(2, "%s; neither Orrery nor the program's libraries provide it", error->message);
    } else if (g_error_matches(error, LOADER_ERROR, LOADER_ERROR_MAPPING)) {
        advice = host_limits_advise();
    } else if (strstr(error->message, "static TLS") != NULL) {
        advice = "; compile without -ftls-model=initial-exec, or set GLIBC_TUNABLES to "
                 "glibc.rtld.optional_static_tls=BYTES, with room for all ranks' variables";
    } else if (error->domain == G_FILE_ERROR || strstr(error->message, "map segment") != NULL) {
        advice = "; TMPDIR must have room, and allow programs to run";
    }
    engine_fail(1, "cannot load '%s' for %d ranks: %s%s", path, job_size(), error->message, advice);
}

static void note_import(const char *symbol, void *unused)
{
    (void)unused;
    g_hash_table_add(run.imports, (void *)symbol);
    /* These libraries let a rank spin on a flag, which ends only as the counter interrupts it. */
    if (interface_is_shmem_call(symbol) || strcmp(symbol, "ap_init") == 0) {
        cpu_keep_counter();
    }
}

bool program_imports(const char *symbol)
{
    return g_hash_table_contains(run.imports, symbol);
}

const char *program_scratch_folder(void)
{
    return run.scratch_folder;
}

bool program_has_own_variables(void)
{
    return run.has_own_variables;
}

/* Returns the next program's words. */
static char **read_words(program_t *program, const launch_program_t *shape, char **words)
{
    program->in_job.argv = g_new0(char *, (size_t)shape->argc + 1);
    memcpy(program->in_job.argv, words, (size_t)shape->argc * sizeof *words);
    words += shape->argc;
    program->environment =
        launch->program_count > 1 || shape->variables > 0 ? g_get_environ() : NULL;
    for (int i = 0; i < shape->variables; i++) {
        g_auto(GStrv) sides = g_strsplit(*words++, "=", 2);
        program->environment = g_environ_setenv(program->environment, sides[0], sides[1], TRUE);
        run.has_own_variables = true;
    }
    program->folder = shape->has_folder ? *words++ : NULL;
    return words;
}

static void read_files(program_t *program)
{
    GError *error = NULL;
    program->loader = loader_read(program->in_job.argv[0], &error);
    if (program->loader == NULL) {
        engine_fail(2, "%s", error->message);
    }
    program->symbols = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH_MODULE (module, program->loader) {
        elf_image_visit_imports(&module->image, note_import, NULL);
    }
}

void program_prepare(char **words, const char *scratch_folder)
{
    run.programs = g_new0(program_t, (size_t)launch->program_count);
    run.scratch_folder = scratch_folder;
    run.imports = g_hash_table_new(g_str_hash, g_str_equal);
    if (scratch_folder != NULL) {
        stand_in_init(scratch_folder);
    }
    for (int number = 0, rank = 0; number < launch->program_count; number++) {
        program_t *program = &run.programs[number];
        program->in_job = (job_program_t){number, rank, launch->programs[number].ranks, NULL};
        words = read_words(program, &launch->programs[number], words);
        for (int i = 0; i < program->in_job.ranks; i++) {
            job_rank(rank++)->program = &program->in_job;
        }
        if (scratch_folder != NULL) {
            read_files(program);
        }
    }
}

/* The constants that hold addresses lie within a writable segment, so they are listed first. */
void program_list_segments(segment_sink_t add)
{
    const loader_t *loader = launch->program_count == 1 ? run.programs->loader : NULL;
    for (int rank = 0; loader != NULL && rank < job_size(); rank++) {
        FOR_EACH_MODULE (module, loader) {
            char *base = loader_base(module, rank);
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

void program_leave(void)
{
    if (run.entered_rank < 0) {
        return;
    }
    program_t *program = program_of(run.entered_rank);
    loader_leave(program->loader, copy_of(run.entered_rank));
    /* The next setenv() would reuse the array that the last one made. */
    if (run.has_own_variables && environ != program->environment) {
        program->environment =
            environ != NULL ? g_memdup2(environ, (g_strv_length(environ) + 1) * sizeof *environ)
                            : NULL;
    }
    run.entered_rank = -1;
}

void program_enter(int rank)
{
    const program_t *program = program_of(rank);
    const loader_t *loader = program->loader;
    if (loader != NULL && loader->is_relocated != NULL && loader->is_relocated[copy_of(rank)]) {
        if (run.has_own_variables) {
            environ = program->environment;
        }
        loader_enter(loader, copy_of(rank));
        run.entered_rank = rank;
    }
}

G_NORETURN static void run_built_in(const char *path)
{
    static void *handle;
    if (handle == NULL) {
        cpu_resume(true);
        handle = dlopen(path, LOADER_BINDING);
        cpu_pause();
    }
    if (handle == NULL) {
        engine_fail(1, "cannot load '%s': %s", path, dlerror());
    }
    int (*main_function)(int, char **, char **) = NULL;
    *(void **)&main_function = dlsym(handle, "main");
    rank_run_main(main_function);
}

/* The libraries that were opened last go first. */
static void destruct_from(const loader_t *loader, const loader_t *program, int copy)
{
    if (loader != NULL) {
        destruct_from(loader->next, program, copy);
        if (loader->program == program && loader->is_relocated[copy]) {
            loader_destruct(loader, copy);
        }
    }
}

static void run_destructors(void)
{
    void *usual = __builtin_thread_pointer();
    for (int rank = 0; rank < job_size(); rank++) {
        const loader_t *loader = program_of(rank)->loader;
        program_leave();
        program_enter(rank);
        if (loader->thread_pointers != NULL) {
            thread_pointer_set(loader->thread_pointers[copy_of(rank)]);
        }
        destruct_from(loader, loader, copy_of(rank));
        if (loader->thread_pointers != NULL) {
            thread_pointer_set(usual);
        }
    }
}

bool program_link(loader_t *loader, int copies, GError **error)
{
    loader->replacements = shims_linker_replacements;
    loader->before_libc = ORRERY_SONAME;
    stand_in_add_stubs(loader, run.scratch_folder);
    return loader_link(loader, copies, run.scratch_folder, error);
}

static void link_programs(void)
{
    cpu_copies_t *copies = g_new(cpu_copies_t, (size_t)launch->program_count);
    for (int number = 0; number < launch->program_count; number++) {
        const program_t *program = &run.programs[number];
        loader_t *loader = program->loader;
        GError *error = NULL;
        if (!program_link(loader, program->in_job.ranks, &error)) {
            program_fail_to_load(program->in_job.argv[0], error);
        }
        copies[number] =
            (cpu_copies_t){loader->later_copies, loader->copy_bytes, loader->thread_pointers};
    }
    atexit(run_destructors);
    cpu_load_program(&(cpu_program_t){copies, is_private, program_describe});
}

/* For the trampolines of nested functions and of Fortran's internal procedures. */
static void allow_code_on_stack(const loader_t *loader, char *page)
{
    size_t bytes = (size_t)launcher_param(PARAM_PROCESS_STACK) / HOST_PAGE_BYTES * HOST_PAGE_BYTES;
    FOR_EACH_MODULE (module, loader) {
        FOR_EACH_SEGMENT (part, module, PT_GNU_STACK) {
            if ((part->p_flags & PF_X) != 0) {
                mprotect(page - bytes, bytes, PROT_READ | PROT_WRITE | PROT_EXEC);
            }
        }
    }
}

void program_start_copy(const loader_t *loader)
{
    int rank = rank_self();
    int copy = copy_of(rank);
    if (loader->is_relocated[copy]) {
        return;
    }
    for (guint i = 0; i < loader->used->len; i++) {
        program_start_copy(loader->used->pdata[i]);
    }
    loader_relocate(loader, copy);
    if (loader == loader->program) {
        program_enter(rank);
    }
    stand_in_restrain_ucx(loader);
    FOR_EACH_MODULE (module, loader) {
        FOR_EACH_SEGMENT (part, module, PT_LOAD) {
            cpu_expect_page_faults(loader_base(module, copy) + part->p_vaddr + part->p_filesz,
                                   part->p_memsz - part->p_filesz);
        }
    }
    cpu_resume(true);
    loader_construct(loader, copy, job_rank(rank)->program->argv);
    cpu_pause();
}

/* The dynamic linker is asked only once, since every rank asks for the same. */
static void *find_own_variable(const char *symbol)
{
    const program_t *program = program_of(rank_self());
    void *linked = NULL;
    if (!g_hash_table_lookup_extended(program->symbols, symbol, NULL, &linked)) {
        linked = dlsym(program->loader->handle, symbol);
        dlerror();
        g_hash_table_insert(program->symbols, g_strdup(symbol), linked);
    }
    return is_private(linked) ? loader_translate(copy_of(rank_self()), linked) : NULL;
}

void program_run(void)
{
    int rank = rank_self();
    const program_t *program = program_of(rank);
    const loader_t *loader = program->loader;
    if (loader == NULL) {
        run_built_in(program->in_job.argv[0]);
    }
    if (loaders == NULL) {
        link_programs();
    }
    if (program->folder != NULL && !shims_enter_folder(program->folder)) {
        engine_fail(2, "cannot enter '%s': %s", program->folder, g_strerror(errno));
    }
    /* Every rank's frames start on a page, since the work of string functions depends on that. */
    char *frame = __builtin_frame_address(0);
    size_t offset = (uintptr_t)frame % HOST_PAGE_BYTES;
    *(volatile char *)g_alloca(offset + 1) = 0;
    allow_code_on_stack(loader, frame - offset);
    program_start_copy(loader);
    mpi_layer_find_sentinels(find_own_variable);
    const elf_image_t *image = &loader->modules->image;
    char *base = loader_base(loader->modules, copy_of(rank));
    job_rank(rank)->globals =
        base + elf_image_dynamic_value(image, DT_PLTGOT, 0) - CACHE_LINE_BYTES;

    /* The entry point finds main even if that is hidden, and hands it to the shim of
     * __libc_start_main. */
    void (*entry)(void) = NULL;
    *(void **)&entry = base + elf_image_header(image)->e_entry;
    entry();
    abort();
}
