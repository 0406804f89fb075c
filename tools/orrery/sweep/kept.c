#include "tools/orrery/sweep/kept.h"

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

static bool fail_to_move(const char *from, const char *to, GError **error)
{
    return FAIL(error, "cannot move '%s' to '%s': %s", from, to, g_strerror(errno));
}

static bool move(const char *from, const char *to, GError **error)
{
    if (!folder_create(path_folder(to), error)) {
        return false;
    }
    if (rename(from, to) != 0) {
        return fail_to_move(from, to, error);
    }
    return true;
}

bool kept_copy(const char *from, const char *folder, const char *run_folder, GError **error)
{
    const char *draft = path_draft(run_folder);
    bool is_copied = tree_copy(from, draft, error) && discard(folder, run_folder, false, error) &&
                     move(draft, run_folder, error);
    tree_remove(draft, NULL);
    return is_copied;
}

kept_t kept_new(const sweep_t *sweep, bool is_shared, bool is_fresh)
{
    return (kept_t){sweep, is_shared, is_fresh, g_hash_table_new(g_str_hash, g_str_equal)};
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
static bool put_away(const char *path, const char *place, GError **error)
{
    if (!folder_create(path_folder(place), error)) {
        return false;
    }
    if (rename(path, place) != 0 && errno != ENOTEMPTY && errno != EEXIST && errno != ENOENT) {
        return fail_to_move(path, place, error);
    }
    return true;
}

static bool sort_out(kept_t *kept, const char *name, GError **error)
{
    const char *folder = kept->sweep->folder;
    const GPtrArray *runs = kept->sweep->plan->runs;
    const char *path = path_join(path_join(folder, RUNS_NAME), name);
    guint64 id = 0;
    const run_t *planned =
        g_ascii_string_to_unsigned(name, 10, 1, runs->len, &id, NULL) ? runs->pdata[id - 1] : NULL;
    if (path_is_draft(name)) {
        return kept->is_shared || tree_remove(path, error);
    }
    const run_t *record = load_and_learn(path);
    bool has_run =
        record != NULL || g_file_test(path_join(path, OUTCOME_STDOUT), G_FILE_TEST_EXISTS);
    if (!has_run || name[strspn(name, "0123456789")] != '\0') {
        return true; /* a user's own */
    }
    if (is_reusable(record) && planned != NULL && record_matches(record, planned)) {
        g_hash_table_insert(kept->placed, (void *)record->result->hash, (void *)path);
        return true;
    }
    if (!is_reusable(record)) {
        return kept->is_shared || discard(folder, path, false, error);
    }
    const char *place = store_kept_folder(folder, record->result->hash);
    const run_t *waiting = record_load(place);
    bool has_duplicate = is_reusable(waiting) && (record->accesses == NULL ||
                                                  json_equal(record->accesses, waiting->accesses));
    return put_away(path, place, error) &&
           (kept->is_shared || discard(folder, path, has_duplicate, error));
}

bool kept_sort_out(kept_t *kept, GError **error)
{
    LIST_FOR_EACH (const char, path, list_waiting(kept->sweep->folder)) {
        if (!is_reusable(load_and_learn(path)) && !kept->is_shared &&
            !discard(kept->sweep->folder, path, false, error)) {
            return false;
        }
    }
    LIST_FOR_EACH (const char, name, folder_list(path_join(kept->sweep->folder, RUNS_NAME), "")) {
        if (!sort_out(kept, name, error)) {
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
static bool fetch(const kept_t *kept, const run_t *run, const char *own, GError **error)
{
    const char *waiting = store_kept_folder(kept->sweep->folder, run->result->hash);
    const char *duplicate = g_hash_table_lookup(kept->placed, run->result->hash);
    if (!kept->is_fresh && find_success(waiting, run) != NULL) {
        if (!kept->is_shared) {
            return move(waiting, own, error);
        }
        kept_copy(waiting, kept->sweep->folder, own, NULL);
        return true;
    }
    if (!kept->is_fresh && find_success(duplicate, run) != NULL) {
        kept_copy(duplicate, kept->sweep->folder, own, NULL);
    }
    return discard(kept->sweep->folder, waiting, kept->is_fresh, error);
}

static bool take_up(kept_t *kept, run_t *run, GError **error)
{
    const char *own = store_run_folder(kept->sweep->folder, run->result);
    const run_t *record = kept->is_fresh ? NULL : find_success(own, run);
    if (record == NULL && !(discard(kept->sweep->folder, own, kept->is_fresh, error) &&
                            fetch(kept, run, own, error))) {
        return false;
    }
    record = record != NULL ? record : find_success(own, run);
    if (record == NULL) {
        return true;
    }
    record_apply(record, run);
    g_hash_table_insert(kept->placed, (void *)run->result->hash, (void *)own);
    return json_equal(record->result->cells, run->result->cells) || record_save(run, own, error);
}

bool kept_take_up(kept_t *kept, const GPtrArray *runs, GError **error)
{
    LIST_FOR_EACH (run_t, run, runs) {
        if (!take_up(kept, run, error)) {
            return false;
        }
    }
    if (!kept->is_shared) {
        rmdir(path_join(kept->sweep->folder, KEPT_NAME)); /* if it is empty */
    }
    return true;
}
