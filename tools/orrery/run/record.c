#include "tools/orrery/run/record.h"

#include "study/store.h"
#include "support/arena.h"
#include "support/files.h"
#include "support/list.h"
#include "support/pack.h"
#include "support/pattern.h"
#include "tools/orrery/run/contents.h"
#include "tools/orrery/run/fingerprint.h"

#include <string.h>
#include <sys/stat.h>

#define ORRERYS_FILES "(?-i)^(std(out|err)\\.txt|trace\\.json|orrery-(result|repeats).*)$"

static json_t *pack_used(const run_t *run)
{
    json_t *names = json_array();
    for (param_id_t id = 0; id < PARAM_COUNT; id++) {
        if (run->used.has[id]) {
            json_array_append_new(names, json_string(param_table[id].setting.name));
        }
    }
    return names;
}

/* A record without the list may have used any. */
static param_set_t unpack_used(const json_t *names)
{
    param_set_t used;
    memset(&used, names == NULL, sizeof used);
    for (size_t i = 0; i < json_array_size(names); i++) {
        param_id_t id = 0;
        const char *name = json_string_value(json_array_get(names, i));
        if (name != NULL && param_find(name, &id, NULL)) {
            used.has[id] = true;
        }
    }
    return used;
}

json_t *record_pack(const run_t *run)
{
    json_t *value = store_pack_result(run->result);
    json_object_del(value, "id"); /* or it would have to be rewritten whenever its folder moves */
    json_object_update_new(value,
                           json_pack("{ss* ss* so si sf sf}", "workload", run->fingerprint.workload,
                                     "setup", run->fingerprint.setup, "used", pack_used(run),
                                     "exit_status", run->exit_status, "wall_time",
                                     run->cost.seconds, "peak_memory", run->cost.bytes));
    json_object_update_new(value, json_pack("{sb sO* ss*}", "private", run->is_private, "accesses",
                                            run->accesses, "listing", run->listing));
    return value;
}

static void add_listing(GChecksum *sum, const char *folder, bool is_top)
{
    LIST_FOR_EACH (const char, name, folder_list(folder, "")) {
        const char *path = path_join(folder, name);
        struct stat status;
        if ((is_top && pattern_matches(ORRERYS_FILES, name)) || lstat(path, &status) != 0) {
            continue;
        }
        contents_add_text(sum, name);
        if (S_ISDIR(status.st_mode)) {
            add_listing(sum, path, false);
        } else {
            contents_add_text(sum, arena_printf("%ld", status.st_size));
        }
    }
    contents_add_text(sum, "/");
}

const char *record_list_folder(const char *run_folder)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    add_listing(sum, run_folder, true);
    return fingerprint_finish(sum);
}

bool record_save(const run_t *run, const char *run_folder, GError **error)
{
    json_auto_t *value = record_pack(run);
    return file_write_json(path_join(run_folder, RESULT_NAME), value, error);
}

run_t *record_unpack(json_t *value)
{
    run_t *record = ARENA_NEW(run_t);
    record->result = store_unpack_result(value);
    record->fingerprint.workload = text_at(value, "workload");
    record->fingerprint.setup = text_at(value, "setup");
    record->used = unpack_used(json_object_get(value, "used"));
    record->exit_status = (int)json_integer_value(json_object_get(value, "exit_status"));
    json_unpack(value, "{sF sF}", "wall_time", &record->cost.seconds, "peak_memory",
                &record->cost.bytes);
    record->is_private = json_is_true(json_object_get(value, "private"));
    record->accesses = json_incref(json_object_get(value, "accesses"));
    record->listing = text_at(value, "listing");
    return record;
}

run_t *record_load(const char *run_folder)
{
    json_auto_t *value = json_load_file(path_join(run_folder, RESULT_NAME), 0, NULL);
    return value != NULL ? record_unpack(value) : NULL;
}

bool record_matches(const run_t *record, const run_t *run)
{
    return record != NULL && g_strcmp0(record->result->hash, run->result->hash) == 0;
}

void record_apply(const run_t *record, run_t *run)
{
    result_take_outcome(run->result, record->result);
    run->used = record->used;
    run->exit_status = record->exit_status;
    run->cost = record->cost;
    run->accesses = record->accesses;
    run->listing = record->listing;
}
