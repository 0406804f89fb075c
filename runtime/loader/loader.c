/* The dynamic linker loads a library once for each name, so every copy gets a new name, in
 * its own SONAME and in the NEEDED entries of those that use it. Only the first
 * ranks get such copies, which debuggers and profilers can see; the rest get clones if they can. */
#include "runtime/loader/loader.h"

#include "models/engine/engine.h"
#include "models/hardware/core/cpu.h"
#include "models/libraries/mpi/mpi_layer.h"
#include "runtime/launch/host_limits.h"
#include "runtime/launch/launch.h"
#include "runtime/loader/clones.h"
#include "runtime/loader/libraries.h"
#include "support/elf_image.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define COPY_NAME_FORMAT "%08x"
#define COPY_NAME_BYTES 9

#define LINKED_RANKS 16

/* AddressSanitizer refuses deep binding. */
#ifdef __SANITIZE_ADDRESS__
#define BINDING RTLD_NOW
#else
#define BINDING (RTLD_NOW | RTLD_DEEPBIND)
#endif

typedef struct module {
    elf_image_t image;
    size_t loaded_bytes,
        room;            /* what of the image is loaded: up to the first, and from the second */
    GPtrArray *mentions; /* every place in any image that holds this module's name */
    guint turn;          /* of its constructors, which follow those of its libraries */
} module_t;

static struct {
    const char *program;
    const char *scratch_folder;
    GPtrArray *modules; /* the program first */
    GHashTable *by_name;
    GHashTable *imports;
    guint turns;
    int first_clone; /* a rank */
} loader;

/* SimGrid has an MPI too, and a call that reached it would go silently wrong. */
static void check_import(const char *symbol, void *path)
{
    Dl_info found;
    g_hash_table_add(loader.imports, (void *)g_intern_string(symbol));
    bool is_mpi = g_ascii_strncasecmp(symbol + (g_ascii_tolower(*symbol) == 'p'), "mpi_", 4) == 0;
    if (is_mpi && dladdr(dlsym(RTLD_DEFAULT, symbol), &found) != 0 &&
        strstr(found.dli_fname, "libsimgrid") != NULL) {
        engine_fail(2, "'%s' calls %s, which Orrery does not provide", (const char *)path, symbol);
    }
}

static module_t *add_module(const char *name, const char *path);

/* NULL for one that ranks share. */
static module_t *find_module(const char *name)
{
    module_t *module = g_hash_table_lookup(loader.by_name, name);
    g_autofree char *path = module == NULL ? libraries_find_private(loader.program, name) : NULL;
    return path != NULL ? add_module(name, path) : module;
}

/* The old names may be short, or share their bytes with other texts, so new ones get new room. */
static void add_libraries(module_t *module)
{
    elf_image_t *image = &module->image;
    int count = 0;
    while (elf_image_library_name(image, DT_NEEDED, count) != NULL) {
        count++;
    }
    module->loaded_bytes = elf_image_loaded_size(image);
    module->room = elf_image_add_room(image, (size_t)(count + 1) * COPY_NAME_BYTES);
    for (int i = 0; i <= count; i++) {
        const char *name = i < count ? elf_image_library_name(image, DT_NEEDED, i)
                                     : elf_image_library_name(image, DT_SONAME, 0);
        module_t *named = name != NULL && i < count ? find_module(name) : module;
        size_t offset = module->room + (size_t)i * COPY_NAME_BYTES;
        if (name != NULL && named != NULL) {
            g_ptr_array_add(named->mentions, image->bytes + offset);
            elf_image_rename_library(image, name, offset);
        }
    }
}

static module_t *add_module(const char *name, const char *path)
{
    module_t *module = g_new0(module_t, 1);
    char *bytes = NULL;
    if (!g_file_get_contents(path, &bytes, &module->image.size, NULL)) {
        engine_fail(2, "cannot read '%s'", path);
    }
    module->image.bytes = (unsigned char *)bytes;
    module->mentions = g_ptr_array_new();
    g_ptr_array_add(loader.modules, module);
    g_hash_table_insert(loader.by_name, g_strdup(name), module);

    const char *obstacle = elf_image_make_loadable(&module->image);
    if (obstacle != NULL) {
        engine_fail(
            2, "'%s' %s; build it with the wrapper as the compiler, as in CC=orrery-cc cmake ...",
            path, obstacle);
    }
    elf_image_visit_imports(&module->image, check_import, (void *)path);
    if (!clones_can_copy(&module->image, name)) {
        loader.first_clone = job_size();
    }
    add_libraries(module);
    module->turn = loader.turns++;
    return module;
}

/* A spin on a flag ends only because the counter interrupts it. */
static void prepare_for_spins(const module_t *program)
{
    cpu_keep_counter();
    if (!elf_image_names(&program->image, "orrery_block_weights")) {
        fputs("orrery: note: this program was built with --no-count, so a loop that spins on "
              "a variable without calling its library will never end\n",
              stderr);
    }
}

bool loader_imports(const char *symbol)
{
    return loader.imports != NULL && g_hash_table_contains(loader.imports, symbol);
}

void loader_prepare(const char *program, const char *scratch_folder)
{
    loader.program = program;
    loader.first_clone = LINKED_RANKS;
    loader.scratch_folder = scratch_folder;
    loader.imports = g_hash_table_new(g_str_hash, g_str_equal);
    if (scratch_folder != NULL) {
        loader.modules = g_ptr_array_new();
        loader.by_name = g_hash_table_new(g_str_hash, g_str_equal);
        const module_t *module = add_module(program, program);
        if (loader_imports("shmem_init") || loader_imports("start_pes") ||
            loader_imports("ap_init")) {
            prepare_for_spins(module);
        }
    }
}

/* A copy's name is a number that tells its rank and its module. The clones' model has the rank of
 * the first of them. */
static char *copy_path(int rank, guint position)
{
    return g_strdup_printf("%s/" COPY_NAME_FORMAT, loader.scratch_folder,
                           (guint)rank * loader.modules->len + position);
}

static bool is_a_copy(const char *path)
{
    return loader.scratch_folder != NULL && g_str_has_prefix(path, loader.scratch_folder);
}

static guint number_of_copy(const char *path)
{
    return (guint)strtoul(strrchr(path, '/') + 1, NULL, 16);
}

static void rename_module(const module_t *module, const char *path)
{
    for (guint i = 0; i < module->mentions->len; i++) {
        g_strlcpy(module->mentions->pdata[i], strrchr(path, '/') + 1, COPY_NAME_BYTES);
    }
}

static bool write_part(int file, const elf_image_t *image, size_t start, size_t end)
{
    return pwrite(file, image->bytes + start, end - start, (off_t)start) == (ssize_t)(end - start);
}

static void write_copy(const module_t *module, const char *path)
{
    const elf_image_t *image = &module->image;
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0700);
    errno = file >= 0 ? ENOSPC : errno;
    if (file < 0 || !write_part(file, image, 0, module->loaded_bytes) ||
        !write_part(file, image, module->room, image->size) || close(file) != 0) {
        engine_fail(1,
                    "cannot write rank %d's copy of the program to %s: %s; set TMPDIR to a folder "
                    "with room",
                    rank_self(), loader.scratch_folder, g_strerror(errno));
    }
}

G_NORETURN static void fail_to_load(int rank, const char *reason)
{
    engine_fail(1, "cannot load '%s' for rank %d: %s%s", loader.program, rank, reason,
                rank > 0                        ? host_limits_advise()
                : strstr(reason, "map") != NULL ? "; TMPDIR must allow programs to run"
                                                : "");
}

/* Constructors run in here, and are the program's own code. */
static void *open_module(const char *path, bool runs_code)
{
    cpu_resume(runs_code);
    void *handle = dlopen(path, BINDING);
    cpu_pause();
    if (handle == NULL) {
        fail_to_load(rank_self(), dlerror());
    }
    return handle;
}

/* A constructor may block, and other ranks then load meanwhile. */
static void *open_private_copy(bool runs_code)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < loader.modules->len; i++) {
        g_ptr_array_add(paths, copy_path(rank_self(), i));
        rename_module(loader.modules->pdata[i], paths->pdata[i]);
    }
    for (guint i = 0; i < paths->len; i++) {
        write_copy(loader.modules->pdata[i], paths->pdata[i]);
    }
    void *handle = open_module(paths->pdata[0], runs_code);
    for (guint i = 0; i < paths->len; i++) {
        unlink(paths->pdata[i]);
    }
    return handle;
}

static int note_original(struct dl_phdr_info *copy, size_t size, void *originals)
{
    (void)size;
    if (is_a_copy(copy->dlpi_name)) {
        guint number = number_of_copy(copy->dlpi_name);
        const module_t *module = loader.modules->pdata[number % loader.modules->len];
        original_t *original = (original_t *)originals + module->turn;
        if (number / loader.modules->len == 0) {
            /* NOLINTNEXTLINE(performance-no-int-to-ptr): the linker gives only a number */
            original->code = (const char *)copy->dlpi_addr;
        } else if (number / loader.modules->len == (guint)loader.first_clone) {
            original->model = *copy;
            original->model.dlpi_phnum--; /* a clone needs no names */
        }
    }
    return 0;
}

/* Ranks load in order, so no other has need of the images any more. Returns the model. */
static void *prepare_clones(void)
{
    g_autofree original_t *originals = g_new0(original_t, loader.modules->len);
    for (guint i = 0; i < loader.modules->len; i++) {
        module_t *module = loader.modules->pdata[i];
        originals[module->turn] =
            (original_t){.image = &module->image, .hooks = elf_image_take_hooks(&module->image)};
    }
    void *model = open_private_copy(false);
    dl_iterate_phdr(note_original, originals);
    int wanted = job_size() - loader.first_clone;
    int mapped = clones_map(originals, loader.modules->len, wanted);
    if (mapped < wanted) {
        fail_to_load(loader.first_clone + mapped, g_strerror(errno));
    }
    cpu_share_weights(clones_find_model);
    return model;
}

/* An address in the linker's copy for that rank, as the rank has it. */
static void *address_for(int rank, const void *linked)
{
    return rank >= loader.first_clone ? clone_address(rank - loader.first_clone, linked)
                                      : (void *)linked;
}

/* The constants that hold addresses lie within a writable segment, so they are listed first. The
 * last segment has only names. */
static void list_segments(const struct dl_phdr_info *copy, int rank, segment_sink_t add)
{
    static const Elf64_Word types[] = {PT_GNU_RELRO, PT_LOAD};
    for (size_t kind = 0; kind < G_N_ELEMENTS(types); kind++) {
        for (const Elf64_Phdr *part = copy->dlpi_phdr;
             part < copy->dlpi_phdr + copy->dlpi_phnum - 1; part++) {
            if (part->p_type == types[kind]) {
                /* NOLINTNEXTLINE(performance-no-int-to-ptr): the linker gives only a number */
                char *start = address_for(rank, (char *)(copy->dlpi_addr + part->p_vaddr));
                bool is_writable = part->p_type == PT_LOAD && (part->p_flags & PF_W) != 0;
                add(rank, (segment_t){start, part->p_memsz, is_writable});
            }
        }
    }
}

static int list_copy(struct dl_phdr_info *copy, size_t size, void *sink)
{
    (void)size;
    if (is_a_copy(copy->dlpi_name)) {
        int first = (int)(number_of_copy(copy->dlpi_name) / loader.modules->len);
        int last = first == loader.first_clone ? job_size() - 1 : first;
        for (int rank = first; rank <= last; rank++) {
            list_segments(copy, rank, *(segment_sink_t *)sink);
        }
    }
    return 0;
}

void loader_list_segments(segment_sink_t add)
{
    dl_iterate_phdr(list_copy, &add);
}

bool loader_is_private(const void *address)
{
    struct dl_find_object found;
    return _dl_find_object((void *)address, &found) == 0 && is_a_copy(found.dlfo_link_map->l_name);
}

/* All ranks share one copy of a built-in program. */
G_NORETURN static void run_built_in(void)
{
    static void *handle;
    int (*main_function)(int, char **, char **) = NULL;
    handle = handle != NULL ? handle : open_module(loader.program, true);
    *(void **)&main_function = dlsym(handle, "main");
    rank_run_main(main_function);
}

/* Returns the clones' model. */
static void *start_clone(int rank, char **argv)
{
    static void *model;
    model = model != NULL ? model : prepare_clones();
    clone_start(rank - loader.first_clone, argv);
    return model;
}

void loader_run(char **argv)
{
    if (loader.scratch_folder == NULL) {
        run_built_in();
    }
    int rank = rank_self();
    void *handle = rank < loader.first_clone ? open_private_copy(true) : start_clone(rank, argv);
    struct link_map *map = NULL;
    dlinfo(handle, RTLD_DI_LINKMAP, &map);
    mpi_layer_set_fortran_sentinels(address_for(rank, dlsym(handle, "orrery_mpi_")));
    const elf_image_t *program = &((const module_t *)loader.modules->pdata[0])->image;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the linker gives only a number */
    char *base = address_for(rank, (void *)map->l_addr);
    job_rank(rank_self())->globals = base + elf_image_call_table(program) - CACHE_LINE_BYTES;

    /* The entry point finds main even if that is hidden, and hands it to the shim of
     * __libc_start_main. */
    void (*entry)(void) = NULL;
    *(void **)&entry = base + elf_image_entry(program);
    entry();
    abort();
}
