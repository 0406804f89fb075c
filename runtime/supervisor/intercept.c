#include "runtime/supervisor/intercept.h"

#include "runtime/libc/common/variables.h"
#include "runtime/supervisor/overlay.h"
#include "runtime/supervisor/tracer.h"
#include "support/arena.h"
#include "support/files.h"
#include "support/list.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
    MOST_LINKS = 40 /* as in the kernel */
};

typedef struct entry {
    const char *first_version;
    bool is_looked_at, is_read, may_change, has_changed;
} entry_t;

static struct {
    const launch_t *launch;
    GPtrArray *own_folders; /* whose files are the run's own */
    GPtrArray *code;        /* in the run's hash already, or the system's */
    overlay_t *private, *originals;
    GTree *entries, *variables;
    GError *error;
} run;

static void add_real_path(GPtrArray *paths, const char *path)
{
    char *real = realpath(path, NULL);
    if (real != NULL) {
        list_add(paths, arena_take(real));
    }
}

void intercept_start(const launch_t *launch, const char *program)
{
    run.launch = launch;
    run.entries = g_tree_new((GCompareFunc)strcmp);
    run.variables = g_tree_new((GCompareFunc)strcmp);
    run.own_folders = arena_list();
    add_real_path(run.own_folders, launch->scratch_folder);
    add_real_path(run.own_folders, launch->run_folder);
    run.code = arena_list();
    add_real_path(run.code, program);
    add_real_path(run.code, launch->plugin_path);
    list_extend(run.code, NAMES("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/etc/ld.so.cache"));
    if (launch->originals_folder[0] != '\0') {
        run.originals = overlay_open(launch->originals_folder, NULL);
    }
    if (launch->files == FILES_PRIVATE) {
        run.private = overlay_open(launch->scratch_folder, run.originals);
    }
}

static bool is_within(const char *path, const char *folder)
{
    return g_str_has_prefix(path, folder) &&
           (path[strlen(folder)] == '/' || path[strlen(folder)] == '\0');
}

static bool is_within_any(const char *path, const GPtrArray *folders)
{
    LIST_FOR_EACH (const char, folder, folders) {
        if (is_within(path, folder)) {
            return true;
        }
    }
    return false;
}

/* These hold no files, and their links mean something else to each process. */
static bool is_kernels(const char *path)
{
    return is_within(path, "/proc") || is_within(path, "/sys") ||
           (g_str_has_prefix(path, "/dev/") && !is_within(path, "/dev/shm"));
}

static void check_for_change(entry_t *entry, const char *path)
{
    if (entry->may_change && !entry->has_changed) {
        g_autofree char *version = file_version(path);
        entry->has_changed = strcmp(version, entry->first_version) != 0;
    }
}

/* Fortran opens even its input for writing, so only a file that differs afterwards was written. */
static entry_t *note(const char *path, int use)
{
    entry_t *entry = g_tree_lookup(run.entries, path);
    if (entry == NULL) {
        entry = ARENA_MAKE(entry_t, .first_version = arena_take(file_version(path)));
        g_tree_insert(run.entries, (void *)arena_text(path), entry);
    }
    check_for_change(entry, path);
    /* What the run reads back from its own output is no input. */
    if (!entry->has_changed && !is_within_any(path, run.code)) {
        entry->is_read = entry->is_read || (use & USE_READS) != 0;
        entry->is_looked_at = entry->is_looked_at || (use & USE_CHANGES) == 0;
    }
    entry->may_change = entry->may_change || ((use & USE_CHANGES) != 0 && run.private == NULL);
    return entry;
}

static void note_variable(const char *name)
{
    if (g_tree_lookup(run.variables, name) == NULL) {
        g_tree_insert(run.variables, (void *)arena_text(name), &run);
    }
}

/* The path without symbolic links, "." and "..", as the run sees its files. NULL if it is the
 * kernel's, or the call is bound to fail. */
static char *resolve(const char *path, bool follows_last)
{
    g_autoptr(GString) done = g_string_new("");
    g_autoptr(GString) rest = g_string_new(path);
    for (int links = 0; rest->len > 0;) {
        size_t length = strcspn(rest->str, "/");
        size_t parent_length = done->len;
        g_autofree char *name = g_strndup(rest->str, length);
        bool is_last = length == rest->len;
        g_string_erase(rest, 0, (gssize)length + !is_last);
        if (strcmp(name, "..") == 0 && done->len > 0) {
            g_string_truncate(done, (size_t)(strrchr(done->str, '/') - done->str));
        }
        if (strspn(name, ".") == length && length <= 2) {
            continue;
        }
        g_string_append_printf(done, "/%s", name);
        if (is_within(done->str, "/proc") && g_str_has_suffix(rest->str, "/environ")) {
            note_variable(EVERY_VARIABLE);
        }
        if (is_kernels(done->str) || links > MOST_LINKS) {
            return NULL;
        }
        g_autofree char *location = overlay_locate(run.private, done->str);
        g_autofree char *target =
            !is_last || follows_last ? g_file_read_link(location, NULL) : NULL;
        if (target != NULL) {
            if (!is_within_any(done->str, run.own_folders)) {
                note(done->str, 0);
            }
            g_string_prepend(g_string_prepend(rest, is_last ? "" : "/"), target);
            g_string_truncate(done, target[0] == '/' ? 0 : parent_length);
            links++;
        }
    }
    return g_strdup(done->len > 0 ? done->str : "/");
}

/* A call that will fail or leave a folder as it is needs no copy, which could be a vast one. */
static bool needs_copy(const char *path, int use)
{
    g_autofree char *parent = g_path_get_dirname(path);
    g_autofree char *parent_location = overlay_locate(run.private, parent);
    g_autofree char *location = overlay_locate(run.private, path);
    struct stat status;
    if ((use & USE_CHANGES) == 0 || !g_file_test(parent_location, G_FILE_TEST_IS_DIR)) {
        return false;
    }
    if (lstat(location, &status) != 0) {
        return true;
    }
    return (use & USE_CREATES) == 0 && (!S_ISDIR(status.st_mode) || (use & USE_LINK_ITSELF) != 0);
}

/* Reading one of the user's pipes would wait for ever, or take the input of the run itself. */
static bool check_no_pipe(const char *path, GError **error)
{
    g_autofree char *location = overlay_locate(run.private, path);
    if (file_is_pipe(path) && !is_within(location, run.launch->scratch_folder)) {
        return FAIL(error, LAUNCH_PIPE_MESSAGE, path);
    }
    return true;
}

static bool prepare_overlay(const char *path, int use, GError **error)
{
    if ((use & USE_READS) != 0 && !check_no_pipe(path, error)) {
        return false;
    }
    if (needs_copy(path, use) &&
        !overlay_claim(run.private, path, (use & USE_DISCARDS) == 0, error)) {
        g_prefix_error(error, "cannot copy a file to TMPDIR, which may need more room: ");
        return false;
    }
    return true;
}

static char *redirect_to_overlay(const char *path, int use)
{
    g_autoptr(GError) error = NULL;
    char *listing = NULL;
    if (!prepare_overlay(path, use, &error) ||
        ((use & ~USE_LINK_ITSELF) == USE_READS &&
         !overlay_list(run.private, path, &listing, &error))) {
        if (run.error == NULL) {
            run.error = g_steal_pointer(&error);
        }
        return g_strdup(""); /* which names no file */
    }
    char *location = listing != NULL ? listing : overlay_locate(run.private, path);
    /* A folder's mode and times are set on a stand-in. */
    if ((use & (USE_CHANGES | USE_LINK_ITSELF)) == USE_CHANGES && strcmp(location, path) == 0 &&
        g_file_test(path, G_FILE_TEST_IS_DIR)) {
        g_free(location);
        location = g_build_filename(run.launch->scratch_folder, "stand-in", NULL);
        mkdir(location, 0700);
    }
    return location;
}

char *intercept_path(const char *path, int use)
{
    if (!run.launch->has_started) {
        return NULL;
    }
    if (g_str_has_prefix(path, VARIABLE_PATH)) {
        note_variable(path + strlen(VARIABLE_PATH));
        return NULL;
    }
    g_autofree char *real =
        resolve(overlay_path_of(run.private, path), (use & USE_LINK_ITSELF) == 0);
    if (real == NULL) {
        return NULL;
    }
    /* Only Orrery's own libraries tell of the variables that they read. */
    if ((use & USE_EXECUTES) != 0 && strcmp(real, run.code->pdata[0]) != 0) {
        note_variable(EVERY_VARIABLE);
    }
    if (is_within_any(real, run.own_folders)) {
        return run.private != NULL ? g_steal_pointer(&real) : NULL;
    }
    const entry_t *entry = note(real, use);
    if (run.private != NULL) {
        return redirect_to_overlay(real, use);
    }
    /* If this copy fails, the repeats see the file as the run left it, and their check finds out
     * whether that matters. */
    if (run.originals != NULL && needs_copy(real, use)) {
        overlay_claim(run.originals, real, (use & USE_DISCARDS) == 0 || entry->is_read, NULL);
    }
    return NULL;
}

static void add_row(GPtrArray *list, const char *kind, const char *name, const char *version)
{
    list_add(list, kind);
    list_add(list, name);
    list_add(list, version);
}

/* A folder in which the run made or removed a file no longer has the names that it found. */
static gboolean check_folder_for_change(void *path, void *value, void *unused)
{
    (void)unused;
    const entry_t *entry = value;
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *version = file_version(path);
    entry_t *parent = g_tree_lookup(run.entries, folder);
    bool was_there = strcmp(entry->first_version, FILE_VERSION_NONE) != 0;
    bool is_there = strcmp(version, FILE_VERSION_NONE) != 0;
    if (parent != NULL && parent->is_read && entry->may_change && was_there != is_there) {
        parent->first_version = "earlier";
    }
    return FALSE;
}

static gboolean list_entry(void *path, void *value, void *list)
{
    entry_t *entry = value;
    check_for_change(entry, path);
    if (entry->is_read || entry->is_looked_at) {
        add_row(list, entry->is_read ? ACCESS_READ : ACCESS_LOOKED_AT, path, entry->first_version);
    }
    if (entry->has_changed && !g_file_test(path, G_FILE_TEST_IS_DIR)) {
        add_row(list, ACCESS_WROTE, path, "");
    }
    return FALSE;
}

static gboolean list_variable(void *name, void *value, void *list)
{
    (void)value;
    add_row(list, ACCESS_VARIABLE, name, "");
    return FALSE;
}

bool intercept_finish(GError **error)
{
    if (run.error != NULL) {
        g_propagate_error(error, run.error);
        return false;
    }
    if (run.originals != NULL && run.private == NULL) {
        overlay_save(run.originals, NULL);
    }
    GPtrArray *list = arena_list();
    g_tree_foreach(run.entries, check_folder_for_change, NULL);
    g_tree_foreach(run.entries, list_entry, list);
    g_tree_foreach(run.variables, list_variable, list);
    if (!file_write_list(path_join(run.launch->scratch_folder, LAUNCH_ACCESSES_NAME), list,
                         error)) {
        return FAIL_WITHIN(error, PLACE_NONE, "TMPDIR may need more room");
    }
    return true;
}
