#include "tools/orrery/sweep/reuse.h"

#include "study/archive.h"
#include "study/store.h"
#include "support/arena.h"
#include "support/files.h"
#include "support/list.h"
#include "tools/orrery/run/accesses.h"
#include "tools/orrery/run/cost.h"
#include "tools/orrery/run/outcome.h"
#include "tools/orrery/run/record.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static bool is_as_run_left_it(const char *run_folder, const run_t *record)
{
    const char *listing = record_list_folder(run_folder);
    return strcmp(listing, record_list_folder("")) == 0 ||
           (record != NULL && strcmp(listing, record->listing) == 0);
}

/* Takes a run's folder out of the way. It is archived if it holds a user's files, or a result,
 * unless that `is_replaced` by one with the same inputs. */
static bool discard(const char *folder, const char *run_folder, bool is_replaced, GError **error)
{
    const run_t *record = record_load(run_folder);
    if ((record != NULL && result_is_ok(record->result) && !is_replaced) ||
        !is_as_run_left_it(run_folder, record)) {
        return archive_move(folder, run_folder, error);
    }
    /* The record goes first, so that half a folder never passes for a finished run. */
    unlink(path_join(run_folder, RESULT_NAME));
    return tree_remove(run_folder, error);
}

static bool move(const char *from, const char *to, GError **error)
{
    if (!folder_create(path_folder(to), error)) {
        return false;
    }
    if (rename(from, to) != 0) {
        return FAIL(error, "cannot move '%s' to '%s': %s", from, to, g_strerror(errno));
    }
    return true;
}

bool reuse_copy(const char *from, const char *folder, const char *run_folder, GError **error)
{
    const char *draft = path_draft(run_folder);
    bool is_copied = tree_copy(from, draft, error) && discard(folder, run_folder, false, error) &&
                     move(draft, run_folder, error);
    tree_remove(draft, NULL);
    return is_copied;
}

reuse_t reuse_new(const sweep_t *sweep, bool is_shared, bool is_fresh)
{
    return (reuse_t){sweep, is_shared, is_fresh, g_hash_table_new(g_str_hash, g_str_equal)};
}

static bool is_reusable(const run_t *record)
{
    return record != NULL && record->result->hash != NULL && result_is_ok(record->result);
}

static const run_t *load_and_learn(const char *run_folder)
{
    const run_t *record = record_load(run_folder);
    if (record != NULL) {
        cost_learn(record);
    }
    return record;
}

/* The paths of the folders in kept/, without anything that a user has put there. */
static GPtrArray *list_waiting(const char *folder)
{
    GPtrArray *paths = arena_list();
    LIST_FOR_EACH (const char, name, folder_list(path_join(folder, KEPT_NAME), "")) {
        if (store_is_hash(name)) {
            list_add(paths, store_kept_folder(folder, name));
        }
    }
    return paths;
}

/* If a run like it is there already, or another shard has just moved this one, it stays. */
static bool move_to_kept(const char *path, const char *place, GError **error)
{
    if (!folder_create(path_folder(place), error)) {
        return false;
    }
    if (rename(path, place) != 0 && errno != ENOTEMPTY && errno != EEXIST && errno != ENOENT) {
        return FAIL(error, "cannot move '%s' to '%s': %s", path, place, g_strerror(errno));
    }
    return true;
}

static bool sort_folder(reuse_t *reuse, const char *name, GError **error)
{
    const char *folder = reuse->sweep->folder;
    const GPtrArray *runs = reuse->sweep->plan->runs;
    const char *path = path_join(path_join(folder, RUNS_NAME), name);
    guint64 id = 0;
    const run_t *planned =
        g_ascii_string_to_unsigned(name, 10, 1, runs->len, &id, NULL) ? runs->pdata[id - 1] : NULL;
    if (path_is_draft(name)) {
        return reuse->is_shared || tree_remove(path, error);
    }
    const run_t *record = load_and_learn(path);
    bool has_run =
        record != NULL || g_file_test(path_join(path, OUTCOME_STDOUT), G_FILE_TEST_EXISTS);
    if (!has_run || name[strspn(name, "0123456789")] != '\0') {
        return true; /* a user's own */
    }
    if (is_reusable(record) && planned != NULL && record_matches(record, planned)) {
        g_hash_table_insert(reuse->placed, (void *)record->result->hash, (void *)path);
        return true;
    }
    if (!is_reusable(record)) {
        return reuse->is_shared || discard(folder, path, false, error);
    }
    const char *place = store_kept_folder(folder, record->result->hash);
    const run_t *waiting = record_load(place);
    bool has_duplicate = is_reusable(waiting) && (record->accesses == NULL ||
                                                  json_equal(record->accesses, waiting->accesses));
    return move_to_kept(path, place, error) &&
           (reuse->is_shared || discard(folder, path, has_duplicate, error));
}

bool reuse_sort_folders(reuse_t *reuse, GError **error)
{
    LIST_FOR_EACH (const char, path, list_waiting(reuse->sweep->folder)) {
        if (!is_reusable(load_and_learn(path)) && !reuse->is_shared &&
            !discard(reuse->sweep->folder, path, false, error)) {
            return false;
        }
    }
    LIST_FOR_EACH (const char, name, folder_list(path_join(reuse->sweep->folder, RUNS_NAME), "")) {
        if (!sort_folder(reuse, name, error)) {
            return false;
        }
    }
    return true;
}

/* NULL unless the folder holds a success with the run's inputs, and all that it read is as it was.
 */
static const run_t *find_success(const char *run_folder, const run_t *run)
{
    const run_t *record = run_folder != NULL ? record_load(run_folder) : NULL;
    return is_reusable(record) && record_matches(record, run) && accesses_hold(record->accesses)
               ? record
               : NULL;
}

/* Two runs of a sweep may have the same inputs. A run that cannot be copied is simply made again.
 */
static bool fetch(const reuse_t *reuse, const run_t *run, const char *own, GError **error)
{
    const char *waiting = store_kept_folder(reuse->sweep->folder, run->result->hash);
    const char *duplicate = g_hash_table_lookup(reuse->placed, run->result->hash);
    if (!reuse->is_fresh && find_success(waiting, run) != NULL) {
        if (!reuse->is_shared) {
            return move(waiting, own, error);
        }
        reuse_copy(waiting, reuse->sweep->folder, own, NULL);
        return true;
    }
    if (!reuse->is_fresh && find_success(duplicate, run) != NULL) {
        reuse_copy(duplicate, reuse->sweep->folder, own, NULL);
    }
    return discard(reuse->sweep->folder, waiting, reuse->is_fresh, error);
}

static bool load_run(reuse_t *reuse, run_t *run, GError **error)
{
    const char *own = store_run_folder(reuse->sweep->folder, run->result);
    const run_t *record = reuse->is_fresh ? NULL : find_success(own, run);
    if (record == NULL && !(discard(reuse->sweep->folder, own, reuse->is_fresh, error) &&
                            fetch(reuse, run, own, error))) {
        return false;
    }
    record = record != NULL ? record : find_success(own, run);
    if (record == NULL) {
        return true;
    }
    record_apply(record, run);
    g_hash_table_insert(reuse->placed, (void *)run->result->hash, (void *)own);
    return json_equal(record->result->cells, run->result->cells) || record_save(run, own, error);
}

bool reuse_load(reuse_t *reuse, const GPtrArray *runs, GError **error)
{
    LIST_FOR_EACH (run_t, run, runs) {
        if (!load_run(reuse, run, error)) {
            return false;
        }
    }
    if (!reuse->is_shared) {
        rmdir(path_join(reuse->sweep->folder, KEPT_NAME)); /* if it is empty */
    }
    return true;
}
