/* Finds mistakes in `figures:` and `expect:` before any time is spent on runs. */
#include "reports/claim.h"
#include "reports/figure.h"
#include "reports/select.h"
#include "runner/scenario/plan.h"
#include "support/arena.h"
#include "support/list.h"

typedef struct known_metrics {
    GPtrArray *names, *units;
    bool is_complete; /* no program names metrics of its own as it runs */
} known_metrics_t;

static void add_known(known_metrics_t *known, const char *name, const char *unit)
{
    if (names_add(known->names, name) == known->units->len) {
        list_add(known->units, unit);
    }
}

static known_metrics_t metrics_of(const plan_t *plan, const GPtrArray *results)
{
    known_metrics_t known = {arena_list(), arena_list(), true};
    LIST_FOR_EACH (const result_t, result, results) {
        const run_t *run = plan->runs->pdata[result->id - 1];
        for (int i = 0; run->app != NULL && run->app->metrics[i][0] != NULL; i++) {
            add_known(&known, run->app->metrics[i][0], run->app->metrics[i][1]);
        }
        LIST_FOR_EACH (const output_metric_t, metric, run->metrics) {
            add_known(&known, metric->name, metric->unit);
        }
        known.is_complete =
            known.is_complete && (run->app != NULL || !run->program->reports_metrics);
    }
    add_known(&known, "time", "s");
    add_known(&known, "compute", "s");
    add_known(&known, "messages", "");
    add_known(&known, "bytes", "B");
    return known;
}

static bool check_metric(const known_metrics_t *known, const node_t *metric, GError **error)
{
    return !known->is_complete || names_contain(known->names, metric->text) ||
           metric_is_standard(metric->text) ||
           FAIL_AT(error, metric->place, "these runs have no metric '%s'; %s", metric->text,
                   names_suggest(known->names, metric->text));
}

static bool check_overlay_unit(const overlay_t *overlay, int column, const char *name,
                               dimension_t wanted, GError **error)
{
    dimension_t given = overlay->curve->dimensions[column];
    return given == DIMENSION_NONE || wanted == DIMENSION_NONE || given == wanted ||
           FAIL_AT(error, overlay->place,
                   "%s is %s, but the overlay gives %s; change its file or the figure", name,
                   units_describe(wanted), units_describe(given));
}

static bool check_figure(const plan_t *plan, const request_t *request, GPtrArray *unmatched,
                         GError **error)
{
    const figure_t *figure = figure_parse(plan->study, request, unmatched, error);
    if (figure == NULL) {
        return false;
    }
    known_metrics_t known = metrics_of(plan, figure->results);
    int position = names_find(known.names, figure->y->text);
    dimension_t y =
        position >= 0 ? units_dimension_of_base(known.units->pdata[position]) : DIMENSION_NONE;
    LIST_FOR_EACH (const overlay_t, overlay, figure->overlays) {
        dimension_t x = study_column(plan->study, figure->x)->dimension;
        if (!check_overlay_unit(overlay, 0, figure->x, x, error) ||
            !check_overlay_unit(overlay, 1, figure->y->text, y, error)) {
            return false;
        }
    }
    return check_metric(&known, figure->y, error);
}

static bool check_claim(const plan_t *plan, const request_t *request, GPtrArray *unmatched,
                        GError **error)
{
    const claim_t *claim = claim_parse(plan->study, request, unmatched, error);
    if (claim == NULL) {
        return false;
    }
    known_metrics_t known = metrics_of(plan, claim->results);
    int position = names_find(known.names, claim->metric->text);
    return check_metric(&known, claim->metric, error) &&
           (position < 0 || claim_check_unit(claim, known.units->pdata[position], error));
}

typedef bool checker_t(const plan_t *plan, const request_t *request, GPtrArray *unmatched,
                       GError **error);

static bool check_each(const plan_t *plan, const GPtrArray *requests, checker_t *check,
                       bool lenient, GError **error)
{
    LIST_FOR_EACH (const request_t, request, requests) {
        g_autoptr(GError) problem = NULL;
        GPtrArray *unmatched = arena_list();
        bool is_valid = check(plan, request, unmatched, &problem);
        if (!lenient && unmatched->len > 0) {
            return FAIL(error, "%s", (const char *)unmatched->pdata[0]);
        }
        if (!is_valid && !(lenient && problem->code == SELECT_NO_RUNS)) {
            g_propagate_error(error, g_steal_pointer(&problem));
            return false;
        }
    }
    return true;
}

bool plan_check_requests(const plan_t *plan, bool lenient, GError **error)
{
    return check_each(plan, plan->study->figures, check_figure, lenient, error) &&
           check_each(plan, plan->study->claims, check_claim, lenient, error);
}
