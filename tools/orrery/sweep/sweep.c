#include "tools/orrery/sweep/sweep.h"

#include "study/store.h"
#include "support/arena.h"
#include "support/files.h"
#include "support/list.h"
#include "support/pack.h"
#include "tools/orrery/explain/explain.h"
#include "tools/orrery/run/contents.h"
#include "tools/orrery/run/cost.h"
#include "tools/orrery/run/fingerprint.h"
#include "tools/orrery/run/pool.h"

#include <string.h>

#define REPEATS_NAME "orrery-repeats.json"

void sweep_identify(const plan_t *plan, bool explains, bool traces)
{
    for (guint i = 0; i < plan->study->results->len; i++) {
        run_t *run = plan->runs->pdata[i];
        run->is_explained = run->is_explained || (explains && run->is_first_repetition);
        run->is_traced = traces;
    }
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    LIST_FOR_EACH (run_t, run, plan->runs) {
        fingerprint_take(run);
        contents_add_text(sum, run->result->hash);
        LIST_FOR_EACH (const column_t, column, plan->study->columns) {
            contents_add_text(sum, column->name);
            contents_add_text(sum, result_cell(run->result, column->name));
        }
    }
    plan->study->sweep = json_pack("{ss sb sb}", "hash", fingerprint_finish(sum), "explain",
                                   explains, "trace", traces);
}

const char *sweep_hash(const study_t *study)
{
    return text_at(study->sweep, "hash");
}

bool sweep_is_in_shards(const study_t *study)
{
    return json_object_get(study->sweep, "shards") != NULL;
}

/* A user's run may change files that its extra runs must find as they were, so they share its
 * shard. */
static const run_t *dealt_with(const run_t *run)
{
    return run->origin != NULL && run_has_users_code(run) ? run->origin : run;
}

/* Runs are dealt longest first, in rounds of alternating direction, which evens out the load. */
GPtrArray *sweep_deal(const plan_t *plan, guint shards)
{
    GPtrArray *sorted = cost_sort_longest_first(plan->runs, cost_guess);
    guint *shard_by_id = arena_alloc((sorted->len + 1) * sizeof *shard_by_id);
    guint dealt = 0;
    LIST_FOR_EACH (const run_t, run, sorted) {
        if (dealt_with(run) == run) {
            guint turn = dealt % shards;
            shard_by_id[run->result->id] = dealt++ / shards % 2 == 0 ? turn : shards - 1 - turn;
        }
    }
    GPtrArray *lists = arena_list();
    json_t *names = json_array();
    while (lists->len < shards) {
        list_add(lists, arena_list());
    }
    LIST_FOR_EACH (const run_t, run, plan->runs) {
        guint shard = shard_by_id[dealt_with(run)->result->id];
        list_add(lists->pdata[shard], run);
        json_array_append_new(names, json_sprintf("%u/%u", shard + 1, shards));
    }
    json_object_set_new(plan->study->sweep, "shards", names);
    return lists;
}

/* Private runs of a user's code go first, so that they find the files as the others will. */
bool sweep_run(sweep_t *sweep, const GPtrArray *runs, GError **error)
{
    GPtrArray *phases[] = {arena_list(), arena_list()};
    LIST_FOR_EACH (const run_t, run, runs) {
        if (!result_is_ok(run->result)) {
            list_add(phases[run->is_private && run_has_users_code(run) ? 0 : 1], run);
        }
    }
    GError *problem = NULL;
    conflicts_t conflicts = conflicts_new(sweep->folder);
    pool_options_t options = {CHILD_DETACHED, sweep->width, sweep->memory,
                              sweep->folder,  &problem,     &conflicts};
    conflicts_check_all(&conflicts, runs, &problem);
    for (size_t i = 0; i < G_N_ELEMENTS(phases) && problem == NULL && sweep->interruption == 0;
         i++) {
        sweep->interruption = pool_run(phases[i], &options);
    }
    if (problem != NULL) {
        g_propagate_error(error, problem);
    }
    return problem == NULL;
}

static const char *repeats_path(const sweep_t *sweep, const run_t *run)
{
    return path_join(store_run_folder(sweep->folder, run->result), REPEATS_NAME);
}

static bool is_to_be_explained(const run_t *run)
{
    return run->is_explained && result_is_ok(run->result);
}

bool sweep_lacks_explanation(const sweep_t *sweep, const run_t *run)
{
    return is_to_be_explained(run) && !g_file_test(repeats_path(sweep, run), G_FILE_TEST_EXISTS);
}

/* It is worked out afresh from the repeats, and so comes out the same whoever made them. */
static void explain_from(sweep_t *sweep, const run_t *run, json_t *records)
{
    plan_t alone = {.study = sweep->plan->study, .runs = arena_list()};
    repeats_t repeats = {
        .width = sweep->width,
        .memory = sweep->memory,
        .folder = path_join(store_run_folder(sweep->folder, run->result), "orrery-repeats"),
        .records = records,
        .interruption = sweep->interruption};
    tree_remove(repeats.folder, NULL); /* a killed command leaves it */
    list_add(alone.runs, run);
    explain_runs(&alone, &repeats);
    sweep->interruption = repeats.interruption;
}

static json_t *load_successful_repeats(const char *path)
{
    json_auto_t *all = json_load_file(path, 0, NULL);
    json_t *successful = json_object();
    const char *key = NULL;
    json_t *entry = NULL;
    json_object_foreach (all, key, entry) {
        if (strcmp(text_at(entry, "status"), STATUS_OK) == 0) {
            json_object_set(successful, key, entry);
        }
    }
    return successful;
}

bool sweep_explain(sweep_t *sweep, const GPtrArray *runs, GError **error)
{
    LIST_FOR_EACH (const run_t, run, runs) {
        if (!is_to_be_explained(run)) {
            continue;
        }
        json_auto_t *records = load_successful_repeats(repeats_path(sweep, run));
        explain_from(sweep, run, records);
        if (sweep->interruption == 0 &&
            !file_write_json(repeats_path(sweep, run), records, error)) {
            return false;
        }
    }
    return true;
}

void sweep_recall_explanations(sweep_t *sweep)
{
    LIST_FOR_EACH (const run_t, run, sweep->plan->runs) {
        json_auto_t *records =
            is_to_be_explained(run) ? json_load_file(repeats_path(sweep, run), 0, NULL) : NULL;
        if (records != NULL) {
            explain_from(sweep, run, records);
        } else if (is_to_be_explained(run)) {
            list_add(
                sweep->plan->study->notes,
                arena_printf("run %d is not explained: its shard ended too soon", run->result->id));
        }
    }
}
