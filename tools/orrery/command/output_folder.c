#include "tools/orrery/command/output_folder.h"

#include "reports/account/account.h"
#include "reports/claims/published.h"
#include "reports/fit/export.h"
#include "study/archive.h"
#include "study/store.h"
#include "support/arena.h"
#include "support/files.h"
#include "support/list.h"
#include "support/pattern.h"
#include "tools/orrery/plan/recipe.h"
#include "tools/orrery/sweep/tasks.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

/* More than there can be shards. */
#define SWEEP_BYTES ((off_t)1 << 20)

/* Of the folder. It stays open, since it holds the locks. These turn a second command away early,
 * but may not reach other machines, so the pool does not rely on them. */
static int lock = -1;

static bool fail_in_use(const char *folder, GError **error)
{
    return FAIL(error,
                "another orrery is writing to '%s'; wait for it, or choose another folder with -o",
                folder);
}

static bool take(const char *folder, int operation, GError **error)
{
    if (!folder_create(folder, error)) {
        return false;
    }
    lock = lock >= 0 ? lock : open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock >= 0 && flock(lock, operation | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        return fail_in_use(folder, error);
    }
    bool is_empty = true;
    LIST_FOR_EACH (const char, name, folder_list(folder, "")) {
        is_empty = is_empty && (path_is_draft(name) || strcmp(name, KEPT_NAME) == 0);
    }
    return is_empty || store_is_manifest(path_join(folder, MANIFEST_NAME)) ||
           FAIL(error,
                "'%s' holds files that are not Orrery's results; choose a new or empty "
                "folder with -o",
                folder);
}

static void remove_drafts(const char *folder)
{
    LIST_FOR_EACH (const char, name, folder_list(folder, "")) {
        if (path_is_draft(name)) {
            tree_remove(path_join(folder, name), NULL);
        }
    }
}

bool output_folder_claim(const char *folder, GError **error)
{
    if (!take(folder, LOCK_EX, error)) {
        return false;
    }
    remove_drafts(folder);
    remove_drafts(path_join(folder, "figures"));
    return true;
}

/* A length of 0 means all that follows. */
static bool is_marked_by_another(off_t start, off_t length)
{
    struct flock range = {.l_type = F_WRLCK, .l_start = start, .l_len = length};
    return fcntl(lock, F_OFD_GETLK, &range) == 0 && range.l_type != F_UNLCK;
}

/* Each shard marks one byte, within a range that stands for its sweep and number of shards. */
bool output_folder_share(const char *folder, const char *sweep, guint shard, guint shards,
                         GError **error)
{
    if (!take(folder, LOCK_SH, error)) {
        return false;
    }
    off_t start = SWEEP_BYTES * (1 + (off_t)g_str_hash(arena_printf("%s %u", sweep, shards)));
    fcntl(lock, F_OFD_SETLK,
          &(struct flock){.l_type = F_RDLCK, .l_start = start + shard, .l_len = 1});
    bool has_rival = is_marked_by_another(0, start) || is_marked_by_another(start + shard, 1) ||
                     is_marked_by_another(start + SWEEP_BYTES, 0);
    return !has_rival || fail_in_use(folder, error);
}

static bool remove_task_logs(const char *folder, GError **error)
{
    LIST_FOR_EACH (const char, name, folder_list(folder, ".log")) {
        if (pattern_matches("^\\d+\\.log$", name) && !tree_remove(path_join(folder, name), error)) {
            return false;
        }
    }
    rmdir(folder); /* if it is empty */
    return true;
}

/* Without symbolic links, as far as the path exists. */
static const char *resolve(const char *path)
{
    char *real = realpath(path, NULL);
    if (real != NULL) {
        return arena_take(real);
    }
    path = path_absolute(path);
    return path_join(resolve(path_folder(path)), strrchr(path, '/'));
}

bool output_folder_needs(const char *folder, const char *path)
{
    const char *root = arena_printf("%s/", resolve(folder));
    const char *file = arena_printf("%s/", resolve(path));
    return g_str_has_prefix(root, file) ||
           (g_str_has_prefix(file, root) &&
            pattern_matches("^([^/]*\\.(csv|html|json)|figures|" RUNS_NAME "|" KEPT_NAME ")/",
                            file + strlen(root)));
}

bool output_folder_clear_reports(const char *folder, GError **error)
{
    /* Left in place, even a changed one would pass for a result of the new runs. */
    static const char *const tables[] = {"results.csv", "report.html", FITS_CSV_NAME,
                                         EXPLAIN_CSV_NAME, PUBLISHED_CSV_NAME};
    bool is_clear = archive_remove_written(folder, error) &&
                    remove_task_logs(path_join(folder, TASK_LOGS_NAME), error);
    for (size_t i = 0; is_clear && i < G_N_ELEMENTS(tables); i++) {
        is_clear = archive_move(folder, path_join(folder, tables[i]), error);
    }
    return is_clear;
}

static folder_kind_t kind_of(const char *folder)
{
    json_auto_t *manifest = json_load_file(path_join(folder, MANIFEST_NAME), 0, NULL);
    json_t *scenarios = json_object_get(json_object_get(manifest, "recipe"), "scenarios");
    const char *first = json_string_value(json_array_get(scenarios, 0));
    if (first == NULL) {
        return FOLDER_OF_REPORTS;
    }
    bool is_swept = json_object_get(manifest, "sweep") != NULL;
    return !is_swept && g_str_has_suffix(first, "/" UNSAVED_SCENARIO) ? FOLDER_OF_ONE_RUN
                                                                      : FOLDER_OF_SWEEP;
}

bool output_folder_spare_manifest(const char *folder, GError **error)
{
    return kind_of(folder) == FOLDER_OF_REPORTS ||
           g_file_test(path_join(folder, RUNS_NAME), G_FILE_TEST_EXISTS) ||
           archive_move(folder, path_join(folder, MANIFEST_NAME), error);
}

bool output_folder_claim_as(const char *folder, folder_kind_t kind, const char *option,
                            GError **error)
{
    if (!output_folder_claim(folder, error) || !output_folder_spare_manifest(folder, error)) {
        return false;
    }
    bool is_new = !g_file_test(path_join(folder, MANIFEST_NAME), G_FILE_TEST_EXISTS);
    return is_new || kind_of(folder) == kind ||
           FAIL(error, "'%s' holds the results of other runs; choose another folder with %s",
                folder, option);
}
