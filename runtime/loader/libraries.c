/* Which file each of a program's libraries is, and whether ranks share it. */
#include "runtime/loader/internal.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <link.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* Of the files beside the C library, ranks share these. The C library has shims for its state; the
 * others have none that a program can see, and some are large. */
static const char *const shared_files[] = {
    LD_SO,           LIBC_SO,          LIBM_SO,           LIBMVEC_SO,         LIBDL_SO,
    LIBRT_SO,        LIBPTHREAD_SO,    LIBUTIL_SO,        LIBGCC_S_SO,        "libquadmath.so.0",
    "libasan.so.8",  "liblsan.so.0",   "libtsan.so.2",    "libubsan.so.1",    "libblas.so.3",
    "libcblas.so.3", "liblapack.so.3", "liblapacke.so.3", "libopenblas.so.0", "libopenblas64.so.0"};

/* Empty if this process has no library of that name. */
static const char *find_loaded(const char *name)
{
    struct link_map *library = NULL;
    void *handle = dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
    return handle != NULL && dlinfo(handle, RTLD_DI_LINKMAP, &library) == 0 ? library->l_name : "";
}

static bool is_same_file(const char *path, const char *other)
{
    struct stat one;
    struct stat two;
    return stat(path, &one) == 0 && stat(other, &two) == 0 && one.st_dev == two.st_dev &&
           one.st_ino == two.st_ino;
}

static bool is_shared(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(find_loaded(LIBC_SO));
    for (size_t i = 0; i < G_N_ELEMENTS(shared_files); i++) {
        g_autofree char *shared = g_build_filename(folder, shared_files[i], NULL);
        if (is_same_file(path, shared)) {
            return true;
        }
    }
    return is_same_file(path, find_loaded("liborrery.so"));
}

static void send_output_to(void *file)
{
    dup2(*(int *)file, STDOUT_FILENO);
}

/* The dynamic linker says where it would find each library, and runs none of the code. A pipe would
 * deliver that in pieces of varying size, and so move all later blocks of the heap. */
char *libraries_list(const char *program, GError **error)
{
    const char *argv[] = {ELF_INTERPRETER, "--list", program, NULL};
    int file = memfd_create("libraries", MFD_CLOEXEC);
    g_autofree char *complaint = NULL;
    int status = 0;
    bool has_run = g_spawn_sync(NULL, (char **)argv, NULL, 0, send_output_to, &file, NULL,
                                &complaint, &status, error);
    if (has_run && status != 0) {
        g_set_error_literal(error, LOADER_ERROR, LOADER_ERROR_PROGRAM, g_strchomp(complaint));
    }
    g_autoptr(GMappedFile) listing =
        has_run && status == 0 ? g_mapped_file_new_from_fd(file, FALSE, error) : NULL;
    close(file);
    if (listing == NULL) {
        return NULL;
    }
    return g_strndup(g_mapped_file_get_contents(listing), g_mapped_file_get_length(listing));
}

char *libraries_find_private(const char *listing, const char *name)
{
    g_autofree char *quoted = g_regex_escape_string(name, -1);
    g_autofree char *pattern = g_strdup_printf("^\\s*%s => (.*) \\(0x", quoted);
    g_auto(GStrv) parts =
        g_regex_split_simple(pattern, listing, G_REGEX_MULTILINE | G_REGEX_RAW, 0);
    const char *path = g_strv_length(parts) > 1 ? parts[1] : name;
    return is_shared(find_loaded(name)) || is_shared(path) ? NULL : g_strdup(path);
}
