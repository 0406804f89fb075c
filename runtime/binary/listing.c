#include "runtime/binary/listing.h"

#include "runtime/binary/mpi_abi.h"
#include "runtime/binary/small_library.h"
#include "runtime/x86_64/abi.h"
#include "support/list.h"

#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define DESCRIPTOR_PATH "/proc/self/fd/"

gboolean is_same_file(const char *path, const char *other)
{
    struct stat one;
    struct stat two;
    return stat(path, &one) == 0 && stat(other, &two) == 0 && one.st_dev == two.st_dev &&
           one.st_ino == two.st_ino;
}

/* The dynamic linker does not search for a name that a loaded library has, whatever the RPATH. */
static void preload_empty_libraries(const char *const *names, GArray *files, GString *paths)
{
    for (const char *const *name = names; *name != NULL; name++) {
        g_autoptr(GBytes) library = small_library_make(&(small_library_t){.soname = *name});
        int file = memfd_create(*name, 0);
        if (write(file, g_bytes_get_data(library, NULL), g_bytes_get_size(library)) > 0) {
            g_array_append_val(files, file);
            g_string_append_printf(paths, DESCRIPTOR_PATH "%d ", file);
        }
    }
}

/* GLib would fork, which is slow in a process with many ranks. Returns the wait status, or -1. */
static int run_linker(const char *binary, int output)
{
    static const char *const own[] = {ORRERY_SONAME, "liborrery.so", "liborrery_cape.so", NULL};
    g_autoptr(GArray) files = g_array_new(FALSE, FALSE, sizeof(int));
    g_autoptr(GString) preloads = g_string_new("");
    preload_empty_libraries(own, files, preloads);
    preload_empty_libraries(mpich_libraries, files, preloads);
    g_auto(GStrv) environment =
        g_environ_setenv(g_get_environ(), "LD_PRELOAD", preloads->str, TRUE);
    environment = g_environ_setenv(environment, "LD_TRACE_LOADED_OBJECTS", "1", TRUE);
    const char *argv[] = {ELF_INTERPRETER, binary, NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
    pid_t child = 0;
    int status = -1;
    if (posix_spawn(&child, argv[0], &actions, NULL, (char **)argv, environment) == 0) {
        status = 0; /* it stays so where SIGCHLD is ignored */
        TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    }
    posix_spawn_file_actions_destroy(&actions);
    for (guint i = 0; i < files->len; i++) {
        close(g_array_index(files, int, i));
    }
    return status;
}

/* Returns what it printed. A pipe would deliver that in pieces of varying size, and so move all
 * later blocks of the heap. */
static char *ask_linker(const char *binary, GError **error)
{
    int output = memfd_create("libraries", MFD_CLOEXEC);
    int status = run_linker(binary, output);
    size_t length = (size_t)MAX(lseek(output, 0, SEEK_END), 0);
    char *text = g_malloc0(length + 1);
    if (pread(output, text, length, 0) < 0 || status != 0) {
        g_set_error(error, G_SPAWN_ERROR, G_SPAWN_ERROR_FAILED,
                    "the dynamic linker cannot load '%s': %s", binary, g_strchomp(text));
        g_clear_pointer(&text, g_free);
    }
    close(output);
    return text;
}

static void free_library(void *data)
{
    listed_library_t *library = data;
    g_free(library->name);
    g_free(library->path);
    g_free(library);
}

GPtrArray *listing_make(const char *binary, GError **error)
{
    /* When a program is started, $ORIGIN is the folder to which its links lead. */
    g_autofree char *real = realpath(binary, NULL);
    g_autofree char *text = ask_linker(real != NULL ? real : binary, error);
    if (text == NULL) {
        return NULL;
    }
    g_autoptr(GRegex) line =
        g_regex_new("^\\t(?!" DESCRIPTOR_PATH ")(?:(.*) => )?(?:not found$|(.*/.*) \\(0x)",
                    G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    GPtrArray *listing = g_ptr_array_new_with_free_func(free_library);
    for (g_regex_match(line, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        int name_start = -1;
        g_match_info_fetch_pos(match, 1, &name_start, NULL);
        listed_library_t library = {
            g_match_info_fetch(match, name_start >= 0 ? 1 : 2),
            g_match_info_get_match_count(match) > 2 ? g_match_info_fetch(match, 2) : NULL};
        g_ptr_array_add(listing, g_memdup2(&library, sizeof library));
    }
    return listing;
}

/* A file is listed under only the first of its names. The others are links to it. */
const char *listing_find(const GPtrArray *listing, const char *name)
{
    const listed_library_t *named = LIST_FIND(listed_library_t, listing, name, name);
    if (named != NULL) {
        return named->path;
    }
    LIST_FOR_EACH (const listed_library_t, beside, listing) {
        g_autofree char *folder = g_path_get_dirname(beside->path != NULL ? beside->path : "");
        g_autofree char *link =
            strchr(name, '/') != NULL ? g_strdup(name) : g_build_filename(folder, name, NULL);
        bool is_there = g_file_test(link, G_FILE_TEST_EXISTS);
        LIST_FOR_EACH (const listed_library_t, library, is_there ? listing : NULL) {
            if (library->path != NULL && is_same_file(link, library->path)) {
                return library->path;
            }
        }
    }
    return NULL;
}
