#include "tools/orrery/command/join.h"

#include "study/store.h"
#include "support/arena.h"
#include "support/files.h"
#include "support/list.h"
#include "tools/orrery/command/output_folder.h"
#include "tools/orrery/plan/recipe.h"
#include "tools/orrery/run/conflicts.h"
#include "tools/orrery/run/record.h"
#include "tools/orrery/sweep/reuse.h"

#include <string.h>

enum {
    MOST_NAMED = 12
};

static bool check_same_sweep(const GPtrArray *sources, const GPtrArray *studies, GError **error)
{
    for (guint i = 1; i < studies->len; i++) {
        if (strcmp(sweep_hash(studies->pdata[i]), sweep_hash(studies->pdata[0])) != 0) {
            return FAIL(error,
                        "'%s' and '%s' are not shards of one sweep, which need the same scenario, "
                        "options, program and build of Orrery; to compare two sweeps, report on "
                        "each by itself first",
                        (const char *)sources->pdata[0], (const char *)sources->pdata[i]);
        }
    }
    return true;
}

static bool check_no_other_runs(const study_t *study, const char *folder, GError **error)
{
    if (!g_file_test(path_join(folder, RUNS_NAME), G_FILE_TEST_EXISTS)) {
        return true;
    }
    const study_t *present = store_load(path_join(folder, MANIFEST_NAME), NULL);
    return (present != NULL && strcmp(sweep_hash(present), sweep_hash(study)) == 0) ||
           FAIL(error, "'%s' holds the results of other runs; choose another folder with -o",
                folder);
}

/* A success wins over a failure, and otherwise the first of the folders. */
static bool gather_run(result_t *result, const GPtrArray *folders, GError **error)
{
    const char *own = store_run_folder(folders->pdata[0], result);
    const char *best = own;
    result_take_outcome(result, result_new(0));
    LIST_FOR_EACH (const char, folder, folders) {
        const char *place = NULL;
        const result_t *found =
            result_is_ok(result) ? NULL : store_find_result(folder, result, &place);
        if (found != NULL && (result_is_ok(found) || !result_has_ended(result))) {
            result_take_outcome(result, found);
            best = place;
        }
    }
    return strcmp(best, own) == 0 || reuse_copy(best, folders->pdata[0], own, error);
}

static const char *name_some(GPtrArray *names)
{
    guint more = names->len - MIN(names->len, MOST_NAMED);
    g_ptr_array_set_size(names, (gint)(names->len - more));
    return arena_printf("%s%s", names_join(names, ", "),
                        more > 0 ? arena_printf(" and %u more", more) : "");
}

static int compare_shards(const void *a, const void *b)
{
    return strverscmp(*(const char *const *)a, *(const char *const *)b);
}

/* NULL if every run has ended. */
static const char *describe_missing(const study_t *study)
{
    GPtrArray *results = study_all_results(study);
    GPtrArray *runs = arena_list();
    GPtrArray *shards = arena_list();
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < results->len; i++) {
        const char *shard =
            json_string_value(json_array_get(json_object_get(study->sweep, "shards"), i));
        if (result_has_ended(results->pdata[i])) {
            continue;
        }
        list_add(runs, arena_printf("%u", i + 1));
        if (shard != NULL && g_hash_table_add(seen, (void *)shard)) {
            list_add(shards, shard);
        }
    }
    g_ptr_array_sort(shards, compare_shards);
    return runs->len == 0 ? NULL
                          : arena_printf("missing or unfinished shards: %s (runs %s); run them, or "
                                         "give their folders too, and report again",
                                         name_some(shards), name_some(runs));
}

/* No shard has seen the others' runs. Those that conflict become failures. */
static void check_for_conflicts(const GPtrArray *results, const char *folder)
{
    conflicts_t conflicts = conflicts_new(folder);
    LIST_FOR_EACH (result_t, result, results) {
        run_t *record = result_is_ok(result) ? record_load(store_run_folder(folder, result)) : NULL;
        if (record != NULL) {
            record->result = result;
            conflicts_check(&conflicts, record, NULL);
        }
    }
}

/* Explanations, and the notes on settings without effect, take the plan as well as the results. */
static void add_findings(study_t *study, const char *folder)
{
    g_autoptr(GError) error = NULL;
    const plan_t *plan = recipe_plan(NAMES(folder), arena_list(), arena_list(), &error);
    if (plan != NULL) {
        sweep_identify(plan, json_is_true(json_object_get(study->sweep, "explain")),
                       json_is_true(json_object_get(study->sweep, "trace")));
    }
    if (plan == NULL || strcmp(sweep_hash(plan->study), sweep_hash(study)) != 0) {
        names_add(
            study->notes,
            "explanations and notes on settings without effect are left out, since the "
            "shards were joined without the program, inputs and build of Orrery that made them");
        return;
    }
    LIST_FOR_EACH (run_t, run, plan->runs) {
        const run_t *record = record_load(store_run_folder(folder, run->result));
        if (record_matches(record, run)) {
            record_apply(record, run);
        }
    }
    plan->study->notes = study->notes;
    plan_note_idle_settings(plan);
    sweep_t sweep = {.plan = plan, .folder = folder, .width = 1};
    sweep_recall_explanations(&sweep);
    GPtrArray *results = study_all_results(study);
    for (guint i = 0; i < MIN(results->len, plan->runs->len); i++) {
        result_take_outcome(results->pdata[i], ((const run_t *)plan->runs->pdata[i])->result);
    }
}

study_t *join_shards(const GPtrArray *sources, const GPtrArray *studies, const char *folder,
                     GError **error)
{
    study_t *study = NULL;
    LIST_FOR_EACH (study_t, candidate, studies) {
        study = study == NULL && sweep_is_in_shards(candidate) ? candidate : study;
    }
    g_assert(study != NULL);
    if (!check_same_sweep(sources, studies, error) || !output_folder_claim(folder, error) ||
        !check_no_other_runs(study, folder, error) || !output_folder_clear_reports(folder, error) ||
        !store_save(study, folder, error)) {
        return NULL;
    }
    GPtrArray *folders = NAMES(folder);
    list_extend(folders, sources);
    LIST_FOR_EACH (result_t, result, study_all_results(study)) {
        if (!gather_run(result, folders, error)) {
            return NULL;
        }
    }
    check_for_conflicts(study_all_results(study), folder);
    const char *missing = describe_missing(study);
    if (missing != NULL) {
        list_add(study->notes, missing);
        return study;
    }
    add_findings(study, folder);
    json_object_del(study->sweep, "shards");
    return store_save(study, folder, error) ? study : NULL;
}
