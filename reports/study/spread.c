/* A variant is compared with the baseline's run of the same seed, and at the same corner of the
 * ranges, so that what they share cancels out. */
#include "reports/study/spread.h"

#include "reports/study/statistics.h"
#include "reports/study/table.h"
#include "study/section.h"
#include "study/select.h"
#include "support/arena.h"
#include "support/list.h"

#include <math.h>
#include <string.h>

/* In percent: a smaller gain is no gain. */
#define LEAST_GAIN 0.05

typedef struct survey {
    const study_t *study;
    GPtrArray *keys, *groups; /* of runs that differ only in their seed */
    GPtrArray *metrics;
    const char *baseline;   /* or NULL */
    GHashTable *partners;   /* from a run to the baseline's, unless it is that */
    GHashTable *at_corners; /* from a run to its variations, in the order of the corners */
} survey_t;

/* A value over a group's seeds. */
typedef struct estimate {
    double mean, reach; /* the first is NaN if a run lacks the metric */
    const char *unit;
} estimate_t;

#define AS_WRITTEN (-1)

static const metric_t *metric_at(const survey_t *survey, const result_t *result, const char *name,
                                 int corner)
{
    const GPtrArray *variations = g_hash_table_lookup(survey->at_corners, result);
    if (corner != AS_WRITTEN) {
        result = variations != NULL && corner < (int)variations->len
                     ? ((const variation_t *)variations->pdata[corner])->result
                     : NULL;
    }
    return result != NULL ? result_metric(result, name) : NULL;
}

static bool is_compared(const survey_t *survey, const GPtrArray *group)
{
    return g_hash_table_contains(survey->partners, group->pdata[0]);
}

static estimate_t estimate(const survey_t *survey, const GPtrArray *group, const char *name,
                           int corner, bool as_gain)
{
    g_autofree double *values = g_new(double, group->len);
    estimate_t found = {.unit = METRIC_PERCENT};
    for (guint i = 0; i < group->len; i++) {
        const metric_t *own = metric_at(survey, group->pdata[i], name, corner);
        const metric_t *base =
            as_gain ? metric_at(survey, g_hash_table_lookup(survey->partners, group->pdata[i]),
                                name, corner)
                    : own;
        if (own == NULL || base == NULL) {
            return (estimate_t){NAN, 0, ""};
        }
        values[i] = as_gain ? metric_gain(own, base) : own->value;
        found.unit = as_gain ? found.unit : own->unit;
    }
    found.mean = statistics_mean(values, group->len, &found.reach);
    return found;
}

static const char *format_amount(double value, const char *unit, bool is_gain)
{
    if (!isfinite(value)) {
        return "no result";
    }
    return is_gain ? arena_printf("%.1f%%", round(10 * value) / 10 + 0.0)
                   : metric_format(&(metric_t){"", value, unit});
}

static GPtrArray *start_row(grid_t *grid, const survey_t *survey, const GPtrArray *group,
                            const char *metric)
{
    GPtrArray *row = grid_add_row(grid, NULL);
    LIST_FOR_EACH (const char, key, survey->keys) {
        list_add(row, group != NULL ? study_format_cell(survey->study, group->pdata[0], key) : key);
    }
    list_add(row, metric);
    return row;
}

static void describe_means(const survey_t *survey, section_t *section)
{
    grid_t *grid = grid_new();
    GPtrArray *header = start_row(grid, survey, NULL, "metric");
    list_extend(header, NAMES("mean", "+/-"));
    if (survey->baseline != NULL) {
        list_extend(header, NAMES(arena_printf("gain over %s", survey->baseline), "+/-"));
    }
    LIST_FOR_EACH (const GPtrArray, group, survey->groups) {
        LIST_FOR_EACH (const char, metric, survey->metrics) {
            GPtrArray *row = start_row(grid, survey, group, metric);
            for (int as_gain = 0; as_gain <= (survey->baseline != NULL); as_gain++) {
                bool is_blank = as_gain && !is_compared(survey, group);
                estimate_t found = is_blank ? (estimate_t){NAN, 0, ""}
                                            : estimate(survey, group, metric, AS_WRITTEN, as_gain);
                list_add(row, is_blank ? "" : format_amount(found.mean, found.unit, as_gain));
                list_add(row, isfinite(found.mean) ? format_amount(found.reach, found.unit, as_gain)
                                                   : "");
            }
        }
    }
    section->grid = grid;
    section->method = "The 95% confidence interval of each mean reaches that far each way, by "
                      "Student's t. Gains compare runs of the same seed.";
}

/* The parameter whose two ends differ most, as the mean over the corners. */
static const char *find_weightiest(const GPtrArray *variations, const double *values)
{
    const char *weightiest = "";
    double greatest = 0;
    LIST_FOR_EACH (const char, setting,
                   names_split(((const variation_t *)variations->pdata[0])->tried, " ")) {
        double sums[2] = {0, 0};
        double counts[2] = {0, 0};
        for (guint corner = 0; corner < variations->len; corner++) {
            const char *tried = ((const variation_t *)variations->pdata[corner])->tried;
            int end = names_contain(names_split(tried, " "), setting);
            sums[end] += values[corner];
            counts[end]++;
        }
        double weight = counts[0] > 0 ? fabs(sums[0] / counts[0] - sums[1] / counts[1]) : 0;
        if (weight > greatest) {
            greatest = weight;
            weightiest = arena_take(g_strndup(setting, strcspn(setting, "=")));
        }
    }
    return weightiest;
}

static const char *judge_gain(double least, double most)
{
    if (isnan(least)) {
        return "unknown";
    }
    if (least >= LEAST_GAIN) {
        return "always gains";
    }
    if (most <= -LEAST_GAIN) {
        return "always loses";
    }
    if (MAX(most, -least) < LEAST_GAIN) {
        return "changes nothing";
    }
    if (least > -LEAST_GAIN) {
        return "may gain nothing";
    }
    return most < LEAST_GAIN ? "never gains" : "may gain or lose";
}

static void add_range(grid_t *grid, const survey_t *survey, const GPtrArray *group,
                      const char *metric)
{
    const GPtrArray *variations = g_hash_table_lookup(survey->at_corners, group->pdata[0]);
    bool as_gain = survey->baseline != NULL;
    if (variations == NULL || (as_gain && !is_compared(survey, group))) {
        return;
    }
    g_autofree double *values = g_new(double, variations->len);
    estimate_t nominal = estimate(survey, group, metric, AS_WRITTEN, as_gain);
    double least = nominal.mean;
    double most = nominal.mean;
    for (guint corner = 0; corner < variations->len; corner++) {
        values[corner] = estimate(survey, group, metric, (int)corner, as_gain).mean;
        /* A range that lacks a corner is no range. */
        least = isnan(values[corner]) || values[corner] < least ? values[corner] : least;
        most = isnan(values[corner]) || values[corner] > most ? values[corner] : most;
    }
    const char *texts[] = {format_amount(nominal.mean, nominal.unit, as_gain),
                           format_amount(least, nominal.unit, as_gain),
                           format_amount(most, nominal.unit, as_gain), NULL};
    GPtrArray *row = start_row(grid, survey, group, metric);
    list_extend(row, names_from(texts));
    list_add(row, strcmp(texts[1], texts[2]) != 0 ? find_weightiest(variations, values) : "");
    if (as_gain) {
        list_add(row, judge_gain(least, most));
    }
}

static void describe_ranges(const survey_t *survey, section_t *section)
{
    grid_t *grid = grid_new();
    GPtrArray *header = start_row(grid, survey, NULL, "metric");
    list_extend(
        header,
        NAMES(survey->baseline != NULL ? arena_printf("gain over %s", survey->baseline) : "value",
              "least", "greatest", "rests most on", survey->baseline != NULL ? "so it" : NULL));
    LIST_FOR_EACH (const GPtrArray, group, survey->groups) {
        LIST_FOR_EACH (const char, metric, survey->metrics) {
            add_range(grid, survey, group, metric);
        }
    }
    section->grid = grid;
    section->method = "The runs were repeated with the uncertain parameters at the ends of their "
                      "ranges, in combination. "
                      "A result that peaks inside a range can lie beyond these bounds.";
}

/* Rates and counts mostly repeat what the times say, so they are shown only for want of those. */
static GPtrArray *choose_metrics(const GPtrArray *results)
{
    GPtrArray *all = results_headline_metrics(results);
    GPtrArray *times = arena_list();
    LIST_FOR_EACH (const result_t, result, results) {
        LIST_FOR_EACH (const char, name, all) {
            const metric_t *metric = result_metric(result, name);
            if (metric != NULL && units_dimension_of_base(metric->unit) == DIMENSION_TIME) {
                names_add(times, name);
            }
        }
    }
    return times->len > 0 ? times : all;
}

static GHashTable *find_corners(const study_t *study, const experiment_t *experiment)
{
    GHashTable *at_corners = g_hash_table_new(NULL, NULL);
    LIST_FOR_EACH (const variation_t, variation, study->variations) {
        if (strcmp(variation->parameter, UNCERTAINTY) == 0 &&
            strcmp(result_cell(variation->from, "experiment"), experiment->name) == 0) {
            if (!g_hash_table_contains(at_corners, variation->from)) {
                g_hash_table_insert(at_corners, (void *)variation->from, arena_list());
            }
            list_add(g_hash_table_lookup(at_corners, variation->from), variation);
        }
    }
    return at_corners;
}

void spread_describe(const study_t *study, const experiment_t *experiment, GPtrArray *sections)
{
    g_autoptr(GHashTable) at_corners = find_corners(study, experiment);
    g_autoptr(GHashTable) partners = g_hash_table_new(NULL, NULL);
    GPtrArray *results = study_results_of(study, experiment->name);
    if (results->len == 0 || (!experiment->is_repeated && g_hash_table_size(at_corners) == 0)) {
        return;
    }
    GPtrArray *seed = NAMES(experiment->is_repeated ? REPETITION_COLUMN : NULL);
    survey_t survey = {.study = study,
                       .keys = select_keys(study, results, seed),
                       .metrics = choose_metrics(results),
                       .partners = partners,
                       .at_corners = at_corners};
    survey.groups = select_groups(results, survey.keys);
    g_autofree const result_t **found = table_find_partners(study, experiment, &survey.baseline);
    for (guint i = 0; found != NULL && i < results->len; i++) {
        if (found[i] != NULL && found[i] != results->pdata[i]) {
            g_hash_table_insert(partners, results->pdata[i], (void *)found[i]);
        }
    }
    if (experiment->is_repeated) {
        const GPtrArray *first = survey.groups->pdata[0];
        describe_means(&survey, section_add(sections, experiment->name,
                                            arena_printf("Means of %u repetitions", first->len)));
    }
    if (g_hash_table_size(at_corners) > 0) {
        describe_ranges(&survey,
                        section_add(sections, experiment->name, "Ranges under uncertainty"));
    }
}
