/* `published_from`: of other scenarios, only the published values and the runs that they need. */
#include "reports/claims/claim.h"
#include "support/arena.h"
#include "support/list.h"
#include "tools/orrery/plan/plan.h"

static bool is_borrowed(const GPtrArray *scenarios, const char *file)
{
    LIST_FOR_EACH (const scenario_t, scenario, scenarios) {
        if (scenario->file == file) {
            return scenario->is_borrowed;
        }
    }
    return false;
}

static GPtrArray *own_requests(const GPtrArray *requests, const GPtrArray *scenarios)
{
    GPtrArray *own = arena_list();
    LIST_FOR_EACH (const request_t, request, requests) {
        if (!is_borrowed(scenarios, request->file)) {
            list_add(own, request);
        }
    }
    return own;
}

/* `needed` gets their results. */
static GPtrArray *keep_claims(const study_t *study, const GPtrArray *scenarios, GHashTable *needed)
{
    GPtrArray *kept = arena_list();
    LIST_FOR_EACH (const request_t, request, study->claims) {
        g_autoptr(GError) ignored = NULL; /* --set has removed its runs, or it is about a fit */
        const claim_t *claim = claim_parse(study, request, arena_list(), &ignored);
        bool is_own = !is_borrowed(scenarios, request->file);
        if (is_own || (claim != NULL && claim->is_published)) {
            list_add(kept, request);
        }
        GPtrArray *results =
            !is_own && claim != NULL && claim->is_published ? claim_runs(claim) : arena_list();
        LIST_FOR_EACH (result_t, result, results) {
            g_hash_table_add(needed, result);
        }
    }
    return kept;
}

void plan_keep_published(plan_t *plan, const GPtrArray *scenarios)
{
    study_t *study = plan->study;
    g_autoptr(GHashTable) needed = g_hash_table_new(NULL, NULL);
    GPtrArray *runs = plan->runs;
    GPtrArray *experiments = study->experiments;
    study->claims = keep_claims(study, scenarios, needed);
    study->figures = own_requests(study->figures, scenarios);
    study->fits = own_requests(study->fits, scenarios);
    study->gathers_published = true;
    study->results = arena_list();
    study->experiments = arena_list();
    plan->runs = arena_list();
    LIST_FOR_EACH (run_t, run, runs) {
        if (!run->is_borrowed || g_hash_table_contains(needed, run->result)) {
            list_add(plan->runs, run);
            list_add(study->results, run->result);
            run->result->id = (int)plan->runs->len;
        }
    }
    LIST_FOR_EACH (const experiment_t, experiment, experiments) {
        if (study_results_of(study, experiment->name)->len > 0) {
            list_add(study->experiments, experiment);
        }
    }
}
