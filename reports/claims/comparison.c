#include "reports/claims/comparison.h"

#include "config/table/curve.h"
#include "reports/study/statistics.h"
#include "study/select.h"
#include "support/arena.h"
#include "support/list.h"

#include <math.h>
#include <string.h>

/* How one curve of runs misses the predicted rows. */
typedef struct misfit {
    double median, worst;
    const result_t *worst_run;
    guint predicted, calibrated;
} misfit_t;

static const point_t *find_row(const curve_t *curve, const char *text)
{
    quantity_t x;
    if (!units_parse(text, DIMENSION_NONE, &x, NULL)) {
        return NULL;
    }
    LIST_FOR_EACH (const point_t, point, curve->points) {
        if (fabs(point->x - x.value) <= CLAIM_SLACK * fabs(point->x)) {
            return point;
        }
    }
    return NULL;
}

static bool read_calibrated(const curve_t *curve, const yaml_t *spec, GPtrArray *points,
                            GError **error)
{
    if (yaml_get(spec, "calibrated") == NULL) {
        return FAIL_AT(error, spec->place,
                       "say which rows the platform was tuned to: add 'calibrated', with their x "
                       "values or []");
    }
    LIST_FOR_EACH (const yaml_t, value, yaml_as_list(yaml_get(spec, "calibrated"))) {
        if (!yaml_check_scalar(value, error)) {
            return false;
        }
        const point_t *point = find_row(curve, value->text);
        if (point == NULL) {
            return FAIL_AT(error, value->place,
                           "the table has no row at '%s'; give a value from its first column",
                           value->text);
        }
        list_add(points, point);
    }
    return true;
}

static bool read_x(const study_t *study, published_table_t *table, const curve_t *curve,
                   const yaml_t *spec, GError **error)
{
    if (table->x == NULL) {
        table->x =
            curve->x_name != NULL ? names_respell(study_column_names(study), curve->x_name) : "";
    }
    if (!select_check_column(study, table->x, PLACE_NONE, error)) {
        return FAIL_WITHIN(error, spec->place, "name the table's axis with 'x'");
    }
    LIST_FOR_EACH (const point_t, point, curve->points) {
        if (find_row(curve, units_plain(point->x)) != point) {
            return FAIL_AT(error, spec->place, "the table has two rows at %s; keep one",
                           units_plain(point->x));
        }
    }
    dimension_t wanted = study_column(study, table->x)->dimension;
    dimension_t given = curve->dimensions[0];
    return given == DIMENSION_NONE || wanted == DIMENSION_NONE || given == wanted ||
           FAIL_AT(error, spec->place, "%s is %s, but the table gives %s; change its file or 'x'",
                   table->x, units_describe(wanted), units_describe(given));
}

bool comparison_read_table(const study_t *study, claim_t *claim, const request_t *request,
                           GError **error)
{
    static const char *const keys[] = {"file", "column", "x", "calibrated", NULL};
    const yaml_t *spec = yaml_get(request->spec, "published");
    if (!yaml_check_keys(spec, keys, error)) {
        return false;
    }
    if (yaml_get(spec, "file") == NULL || claim->of != NULL) {
        return FAIL_AT(error, spec->place,
                       "a published table needs a file, as in {file: paper.csv, calibrated: [8]}, "
                       "and no 'ratio'");
    }
    published_table_t *table = ARENA_NEW(published_table_t);
    GPtrArray *calibrated = arena_list();
    const curve_t *curve =
        yaml_read_text(spec, "x", &table->x, error)
            ? curve_load(spec, request->file, table->x, claim->metric->text, error)
            : NULL;
    if (curve == NULL || !read_calibrated(curve, spec, calibrated, error) ||
        !read_x(study, table, curve, spec, error)) {
        return false;
    }
    GPtrArray *results = arena_list();
    bool predicts = false;
    table->curve = curve;
    table->rows = arena_list();
    LIST_FOR_EACH (const result_t, result, claim->results) {
        const point_t *point = find_row(curve, result_cell(result, table->x));
        if (point != NULL) {
            published_row_t *row = ARENA_MAKE(published_row_t, result, point->y,
                                              g_ptr_array_find(calibrated, point, NULL));
            predicts = predicts || !row->is_calibrated;
            list_add(table->rows, row);
            list_add(results, result);
        }
    }
    claim->results = results;
    claim->table = table;
    claim->dimension = curve->dimensions[1];
    return predicts ||
           select_fail_for_want_of_runs(
               error, spec->place,
               arena_printf(
                   "no run here is at a predicted row of the table; sweep %s over its first column",
                   table->x));
}

/* Errors are of the tolerance's kind; without one, a percentage is missed by points. */
static bool errors_are_relative(const claim_t *claim, const char *unit)
{
    return claim->is_only_shown ? strcmp(unit, METRIC_PERCENT) != 0 : claim->is_relative;
}

static double error_of(const claim_t *claim, const metric_t *emulated, double published)
{
    double difference = emulated->value - published;
    return errors_are_relative(claim, emulated->unit) && difference != 0
               ? 100 * difference / fabs(published)
               : difference;
}

static const char *format_amount(const claim_t *claim, double error, const char *unit)
{
    if (errors_are_relative(claim, unit)) {
        return arena_printf("%.1f%%", fabs(error));
    }
    return strcmp(unit, METRIC_PERCENT) == 0 ? arena_printf("%.1f points", fabs(error))
                                             : metric_format(&(metric_t){"", fabs(error), unit});
}

static const char *format_error(const claim_t *claim, double error, const char *unit)
{
    return arena_printf("%c%s", error < 0 ? '-' : '+', format_amount(claim, error, unit));
}

static misfit_t measure_misfit(const verdict_t *verdict, GPtrArray *runs)
{
    const claim_t *claim = verdict->claim;
    g_autofree double *sizes = g_new(double, runs->len);
    misfit_t misfit = {0};
    for (guint i = 0; i < verdict->readings->len; i++) {
        const reading_t *reading = verdict->readings->pdata[i];
        const published_row_t *row = claim->table->rows->pdata[i];
        if (!g_ptr_array_find(runs, row->result, NULL)) {
            continue;
        }
        if (row->is_calibrated) {
            misfit.calibrated++;
            continue;
        }
        double error = error_of(claim, &reading->value, row->value);
        sizes[misfit.predicted++] = fabs(error);
        if (misfit.worst_run == NULL || fabs(error) > fabs(misfit.worst)) {
            misfit.worst = error;
            misfit.worst_run = row->result;
        }
    }
    misfit.median = misfit.predicted > 0 ? statistics_median(sizes, misfit.predicted) : -1;
    return misfit;
}

GPtrArray *comparison_keys(const study_t *study, const claim_t *claim)
{
    GPtrArray *keys = NAMES(claim->table->x);
    list_extend(keys, select_keys(study, claim->results, keys));
    return keys;
}

void comparison_judge_table(const study_t *study, verdict_t *verdict)
{
    const claim_t *claim = verdict->claim;
    const char *unit = ((const reading_t *)verdict->readings->pdata[0])->value.unit;
    GPtrArray *others = comparison_keys(study, claim);
    g_ptr_array_remove_index(others, 0);
    GPtrArray *curves = select_groups(claim->results, others);
    misfit_t misfit = {.median = -1};
    LIST_FOR_EACH (GPtrArray, runs, curves) {
        misfit_t candidate = measure_misfit(verdict, runs);
        misfit = candidate.median > misfit.median ? candidate : misfit;
    }
    guint unrun = claim->table->curve->points->len - misfit.predicted - misfit.calibrated;
    verdict->kind =
        misfit.median * (1 - CLAIM_SLACK) <= claim->tolerance ? VERDICT_HOLDS : VERDICT_FAILS;
    verdict->evidence = arena_printf(
        "median error %s over %s (%u calibrated on%s); worst %s at %s%s",
        format_amount(claim, misfit.median, unit), text_count(misfit.predicted, "predicted row"),
        misfit.calibrated, unrun > 0 ? arena_printf(", %u not run", unrun) : "",
        format_error(claim, misfit.worst, unit),
        study_label(study, misfit.worst_run, comparison_keys(study, claim)),
        claim->is_only_shown ? "" : arena_printf("; expected %s", claim->expectation));
}

void comparison_add_numbers(GPtrArray *row, const claim_t *claim, const metric_t *emulated,
                            double published)
{
    list_add(row, metric_format(&(metric_t){"", published, emulated->unit}));
    list_add(row, metric_format(emulated));
    list_add(row, format_error(claim, error_of(claim, emulated, published), emulated->unit));
}

static void add_points(grid_t *grid, const study_t *study, const verdict_t *verdict)
{
    const claim_t *claim = verdict->claim;
    GPtrArray *keys = select_keys(study, claim->of != NULL ? claim->of : claim->results, NULL);
    if (verdict->kind == VERDICT_UNCHECKED) {
        grid_add_row(grid, arena_printf("%s (%s)", claim->text, verdict->evidence),
                     claim->value->text, "", "", claim->basis, claim->source, NULL);
    }
    LIST_FOR_EACH (const reading_t, reading, verdict->readings) {
        const char *label = study_label(study, reading->result, keys);
        GPtrArray *row = grid_add_row(
            grid, keys->len > 0 ? arena_printf("%s (%s)", claim->text, label) : claim->text, NULL);
        comparison_add_numbers(row, claim, &reading->value, claim->target);
        list_add(row, claim->basis);
        list_add(row, claim->source);
    }
}

grid_t *comparison_tabulate_points(const GPtrArray *verdicts)
{
    grid_t *grid =
        grid_with_header(NAMES("point", "published", "emulated", "error", "basis", "source"));
    LIST_FOR_EACH (const verdict_t, verdict, verdicts) {
        if (verdict->claim->table == NULL) {
            add_points(grid, verdict->claim->study, verdict);
        }
    }
    return grid->rows->len > 1 ? grid : NULL;
}

grid_t *comparison_tabulate_rows(const study_t *study, const verdict_t *verdict)
{
    GPtrArray *keys = comparison_keys(study, verdict->claim);
    grid_t *grid = grid_new();
    GPtrArray *header = grid_add_row(grid, "published", "emulated", "error", "basis", NULL);
    for (guint i = 0; i < keys->len; i++) {
        g_ptr_array_insert(header, (gint)i, keys->pdata[i]);
    }
    for (guint i = 0; i < verdict->readings->len; i++) {
        const reading_t *reading = verdict->readings->pdata[i];
        const published_row_t *published = verdict->claim->table->rows->pdata[i];
        GPtrArray *row = grid_add_row(grid, NULL);
        study_add_cells(row, study, reading->result, keys);
        comparison_add_numbers(row, verdict->claim, &reading->value, published->value);
        list_add(row, published->is_calibrated ? "calibrated" : "predicted");
    }
    return grid;
}
