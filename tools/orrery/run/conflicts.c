#include "tools/orrery/run/conflicts.h"

#include "study/store.h"
#include "support/arena.h"
#include "support/list.h"
#include "tools/orrery/run/accesses.h"
#include "tools/orrery/run/outcome.h"
#include "tools/orrery/run/record.h"

#include <string.h>

#define REMEDY                                                                                     \
    "give each run a path of its own, or a relative one and list its inputs under 'inputs'"

conflicts_t conflicts_new(const char *folder)
{
    return (conflicts_t){folder, g_hash_table_new(g_str_hash, g_str_equal),
                         g_hash_table_new(g_str_hash, g_str_equal)};
}

static json_t *find(const run_t *run, const char *kind, const char *key)
{
    return json_object_get(json_object_get(run->accesses, kind), key);
}

static bool fail_both(const conflicts_t *conflicts, run_t *one, run_t *other, const char *message,
                      GError **error)
{
    run_t *runs[] = {one, other};
    for (size_t i = 0; i < G_N_ELEMENTS(runs); i++) {
        outcome_fail(runs[i], STATUS_FAILED, 1, message);
        record_save(runs[i], store_run_folder(conflicts->folder, runs[i]->result), NULL);
    }
    return FAIL(error, "%s", message);
}

static bool fail_for_sharing(const conflicts_t *conflicts, run_t *writer, run_t *other,
                             const char *key, GError **error)
{
    int first = writer->result->id;
    int second = other->result->id;
    const char *path = accesses_path(key);
    return fail_both(
        conflicts, writer, other,
        find(other, ACCESS_WROTE, key) != NULL
            ? arena_printf("runs %d and %d both write '%s'; " REMEDY, MIN(first, second),
                           MAX(first, second), path)
            : arena_printf("run %d writes '%s', which run %d reads; " REMEDY, first, path, second),
        error);
}

static bool check_write(conflicts_t *conflicts, run_t *run, const char *key, GError **error)
{
    run_t *other = g_hash_table_lookup(conflicts->writers, key);
    other = other != NULL ? other : g_hash_table_lookup(conflicts->readers, key);
    g_hash_table_insert(conflicts->writers, (void *)key, run);
    return other == NULL || other->is_private ||
           fail_for_sharing(conflicts, run, other, key, error);
}

/* Private runs go first, and so read a file as it was before any run changed it. */
static bool check_read(conflicts_t *conflicts, run_t *run, const char *key, GError **error)
{
    run_t *writer = g_hash_table_lookup(conflicts->writers, key);
    run_t *reader = g_hash_table_lookup(conflicts->readers, key);
    if (writer != NULL) {
        return writer == run || run->is_private ||
               fail_for_sharing(conflicts, writer, run, key, error);
    }
    reader = reader != NULL ? reader : run;
    g_hash_table_insert(conflicts->readers, (void *)key, reader->is_private ? run : reader);
    json_t *digest = find(run, ACCESS_READ, key);
    if (json_equal(digest, find(reader, ACCESS_READ, key)) &&
        g_strcmp0(json_string_value(digest), ACCESS_CHANGED) != 0) {
        return true;
    }
    return fail_both(conflicts, run, run,
                     arena_printf("'%s', which run %d reads, changed during the sweep; leave it "
                                  "as it is while the runs go on",
                                  accesses_path(key), run->result->id),
                     error);
}

bool conflicts_check(conflicts_t *conflicts, run_t *run, GError **error)
{
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach (json_object_get(run->accesses, ACCESS_WROTE), key, value) {
        if (!check_write(conflicts, run, key, error)) {
            return false;
        }
    }
    json_object_foreach (json_object_get(run->accesses, ACCESS_READ), key, value) {
        if (!check_read(conflicts, run, key, error)) {
            return false;
        }
    }
    return true;
}

bool conflicts_check_all(conflicts_t *conflicts, const GPtrArray *runs, GError **error)
{
    bool are_apart = true;
    LIST_FOR_EACH (run_t, run, runs) {
        if (result_is_ok(run->result) &&
            !conflicts_check(conflicts, run, are_apart ? error : NULL)) {
            are_apart = false;
        }
    }
    return are_apart;
}
