#include "tools/orrery/run/conflicts.h"

#include "study/store.h"
#include "support/arena.h"
#include "support/list.h"
#include "tools/orrery/run/accesses.h"
#include "tools/orrery/run/outcome.h"
#include "tools/orrery/run/record.h"

#include <sys/stat.h>

#define REMEDY                                                                                     \
    "give each run a path of its own, or a relative one and list its inputs under 'inputs'"

conflicts_t conflicts_new(const char *folder)
{
    return (conflicts_t){folder, g_hash_table_new(g_str_hash, g_str_equal),
                         g_hash_table_new(g_str_hash, g_str_equal)};
}

typedef struct reading {
    run_t *run;
    json_t *digest;
} reading_t;

/* The same for all hard links of a file. */
static const char *identify(const char *key)
{
    struct stat status;
    if (stat(accesses_path(key), &status) == 0 && status.st_nlink > 1) {
        return arena_printf("%lu %lu", status.st_dev, status.st_ino);
    }
    return key;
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

static bool fail_for_reading(const conflicts_t *conflicts, run_t *writer, run_t *reader,
                             const char *key, GError **error)
{
    return fail_both(conflicts, writer, reader,
                     arena_printf("run %d writes '%s', which run %d reads; " REMEDY,
                                  writer->result->id, accesses_path(key), reader->result->id),
                     error);
}

static bool check_write(conflicts_t *conflicts, run_t *run, const char *key, GError **error)
{
    const char *file = identify(key);
    run_t *writer = g_hash_table_lookup(conflicts->writers, file);
    const reading_t *reading = g_hash_table_lookup(conflicts->readers, file);
    g_hash_table_insert(conflicts->writers, (void *)file, run);
    if (writer != NULL && writer != run) {
        int ids[] = {writer->result->id, run->result->id};
        return fail_both(conflicts, run, writer,
                         arena_printf("runs %d and %d both write '%s'; " REMEDY,
                                      MIN(ids[0], ids[1]), MAX(ids[0], ids[1]), accesses_path(key)),
                         error);
    }
    if (reading != NULL && !reading->run->is_private) {
        return fail_for_reading(conflicts, run, reading->run, key, error);
    }
    return true;
}

/* Private runs go first, and so read a file as it was before any run changed it. */
static bool check_read(conflicts_t *conflicts, run_t *run, const char *key, json_t *digest,
                       GError **error)
{
    const char *file = identify(key);
    run_t *writer = g_hash_table_lookup(conflicts->writers, file);
    if (writer != NULL) {
        return writer == run || run->is_private ||
               fail_for_reading(conflicts, writer, run, key, error);
    }
    reading_t *first = g_hash_table_lookup(conflicts->readers, file);
    if (first == NULL) {
        first = ARENA_MAKE(reading_t, run, digest);
        g_hash_table_insert(conflicts->readers, (void *)file, first);
    }
    if (first->run->is_private) {
        first->run = run;
    }
    if (json_equal(digest, first->digest) &&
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
        if (!check_read(conflicts, run, key, value, error)) {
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
