#include "runner/command/output_folder.h"

#include "reports/account.h"
#include "reports/fit/export.h"
#include "reports/published.h"
#include "reports/store.h"
#include "runner/sweep/tasks.h"
#include "support/arena.h"
#include "support/files.h"
#include "support/list.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>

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
    GPtrArray *names = folder_list(folder, "");
    bool is_empty = true;
    LIST_FOR_EACH (const char, name, names) {
        is_empty = is_empty && path_is_draft(name);
    }
    return is_empty || store_is_manifest(path_join(folder, MANIFEST_NAME)) ||
           FAIL(error,
                "'%s' holds files that are not Orrery's results; choose a new or empty "
                "folder with -o",
                folder);
}

static void remove_drafts(const char *folder)
{
    GPtrArray *names = folder_list(folder, "");
    LIST_FOR_EACH (const char, name, names) {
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

/* Only figures that still have their script are Orrery's; a user's restyled copy is spared. */
static bool clear_figures(const char *folder, GError **error)
{
    static const char *const endings[] = {"svg", "pdf", "png", "gp"};
    GPtrArray *scripts = folder_list(folder, ".gp");
    LIST_FOR_EACH (const char, script, scripts) {
        g_autofree char *text = NULL;
        const char *name = path_stem(script);
        bool is_ours = g_file_get_contents(path_join(folder, script), &text, NULL, NULL) &&
                       g_str_has_prefix(text, arena_printf("# %s.gp, made by Orrery", name));
        for (size_t i = 0; is_ours && i < G_N_ELEMENTS(endings); i++) {
            if (!tree_remove(path_join(folder, arena_printf("%s.%s", name, endings[i])), error)) {
                return false;
            }
        }
    }
    return true;
}

bool output_folder_clear_reports(const char *folder, GError **error)
{
    return tree_remove(path_join(folder, "results.csv"), error) &&
           tree_remove(path_join(folder, FITS_CSV_NAME), error) &&
           tree_remove(path_join(folder, EXPLAIN_CSV_NAME), error) &&
           tree_remove(path_join(folder, PUBLISHED_CSV_NAME), error) &&
           tree_remove(path_join(folder, "report.html"), error) &&
           tree_remove(path_join(folder, TASK_LOGS_NAME), error) &&
           clear_figures(path_join(folder, "figures"), error);
}

bool output_folder_clear(const char *folder, GError **error)
{
    return output_folder_clear_reports(folder, error) &&
           tree_remove(path_join(folder, RUNS_NAME), error);
}
