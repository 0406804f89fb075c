#include "reports/study.h"

#include "models/params/params.h"
#include "support/arena.h"
#include "support/list.h"

#include <string.h>

static const char *const fixed_columns[] = {"experiment", "platform", "stack",
                                            "app",        "ranks",    NULL};

study_t *study_new(void)
{
    study_t *study = ARENA_NEW(study_t);
    *study = (study_t){.title = "",
                       .description = "",
                       .version = ORRERY_VERSION,
                       .columns = arena_list(),
                       .results = arena_list(),
                       .sections = arena_list(),
                       .variations = arena_list(),
                       .extra_results = arena_list(),
                       .experiments = arena_list(),
                       .figures = arena_list(),
                       .fits = arena_list(),
                       .findings = arena_list(),
                       .claims = arena_list(),
                       .platforms = arena_list(),
                       .notes = arena_list()};
    for (const char *const *name = fixed_columns; *name != NULL; name++) {
        study_add_column(study, *name, DIMENSION_NONE);
    }
    return study;
}

const column_t *study_column(const study_t *study, const char *name)
{
    LIST_FOR_EACH (const column_t, column, study->columns) {
        if (strcmp(column->name, name) == 0) {
            return column;
        }
    }
    return NULL;
}

void study_add_column(study_t *study, const char *name, dimension_t dimension)
{
    column_t *column = (column_t *)study_column(study, name);
    if (column == NULL) {
        column = ARENA_NEW(column_t);
        column->name = arena_text(name);
        list_add(study->columns, column);
    }
    if (column->dimension == DIMENSION_NONE) {
        column->dimension = dimension;
    }
}

GPtrArray *study_column_names(const study_t *study)
{
    GPtrArray *names = arena_list();
    LIST_FOR_EACH (const column_t, column, study->columns) {
        list_add(names, column->name);
    }
    return names;
}

GPtrArray *study_results_of(const study_t *study, const char *experiment)
{
    GPtrArray *results = arena_list();
    LIST_FOR_EACH (const result_t, result, study->results) {
        if (strcmp(result_cell(result, "experiment"), experiment) == 0) {
            list_add(results, result);
        }
    }
    return results;
}

bool study_is_repeated(const study_t *study, const char *experiment)
{
    LIST_FOR_EACH (const experiment_t, known, study->experiments) {
        if (strcmp(known->name, experiment) == 0) {
            return known->is_repeated;
        }
    }
    return false;
}

static GPtrArray *requests_about(const GPtrArray *requests, const GPtrArray *experiments)
{
    GPtrArray *kept = arena_list();
    LIST_FOR_EACH (const request_t, request, requests) {
        bool sees_one = false;
        LIST_FOR_EACH (const char, name, request->experiments) {
            sees_one = sees_one || names_contain(experiments, name);
        }
        if (sees_one) {
            list_add(kept, request);
        }
    }
    return kept;
}

void study_narrow(study_t *study, GPtrArray *results)
{
    GPtrArray *names = arena_list();
    int id = 0;
    LIST_FOR_EACH (result_t, result, results) {
        result->id = ++id;
        names_add(names, result_cell(result, "experiment"));
    }
    for (guint i = study->experiments->len; i-- > 0;) {
        if (!names_contain(names, ((const experiment_t *)study->experiments->pdata[i])->name)) {
            g_ptr_array_remove_index(study->experiments, i);
        }
    }
    study->results = results;
    study->figures = requests_about(study->figures, names);
    study->fits = requests_about(study->fits, names);
    study->claims = requests_about(study->claims, names);
}

static platform_sheet_t *sheet_for(study_t *study, const platform_sheet_t *platform)
{
    LIST_FOR_EACH (platform_sheet_t, sheet, study->platforms) {
        if (strcmp(sheet->name, platform->name) == 0) {
            return sheet;
        }
    }
    platform_sheet_t *added = ARENA_NEW(platform_sheet_t);
    *added = (platform_sheet_t){platform->name, platform->title, arena_list()};
    list_add(study->platforms, added);
    return added;
}

static void add_value(parameter_row_t *row, const char *value)
{
    if (g_hash_table_add(row->known, (void *)value)) {
        list_add(row->values, value);
    }
}

void study_note_parameter(study_t *study, const platform_sheet_t *platform, const char *name,
                          const char *value, const char *origin)
{
    GPtrArray *rows = sheet_for(study, platform)->rows;
    guint position = rows->len;
    for (guint i = 0; i < rows->len; i++) {
        parameter_row_t *row = rows->pdata[i];
        if (strcmp(row->name, name) == 0 && strcmp(row->origin, origin) == 0) {
            add_value(row, value);
            return;
        }
        position = strcmp(row->name, name) == 0 ? i + 1 : position;
    }
    parameter_row_t *added = ARENA_NEW(parameter_row_t);
    *added =
        (parameter_row_t){name, origin, arena_list(), g_hash_table_new(g_str_hash, g_str_equal)};
    add_value(added, value);
    g_ptr_array_insert(rows, (gint)position, added);
}

static bool same_request(const request_t *a, const request_t *b)
{
    json_t *first = node_to_json(a->spec);
    json_t *second = node_to_json(b->spec);
    bool same = json_equal(first, second) &&
                strcmp(names_join(a->experiments, "\n"), names_join(b->experiments, "\n")) == 0;
    json_decref(first);
    json_decref(second);
    return same;
}

static void merge_requests(GPtrArray *requests, const GPtrArray *others)
{
    LIST_FOR_EACH (const request_t, other, others) {
        bool is_new = true;
        LIST_FOR_EACH (const request_t, request, requests) {
            is_new = is_new && !same_request(request, other);
        }
        if (is_new) {
            list_add(requests, other);
        }
    }
}

static void merge_platforms(study_t *study, const study_t *other)
{
    LIST_FOR_EACH (const platform_sheet_t, sheet, other->platforms) {
        LIST_FOR_EACH (const parameter_row_t, row, sheet->rows) {
            LIST_FOR_EACH (const char, value, row->values) {
                study_note_parameter(study, sheet, row->name, value, row->origin);
            }
        }
    }
}

static void merge_results(GPtrArray *results, const GPtrArray *others, const char *source)
{
    LIST_FOR_EACH (result_t, result, others) {
        const char *earlier = result_cell(result, SOURCE_COLUMN);
        result_set_cell(result, SOURCE_COLUMN,
                        *earlier != '\0' ? arena_printf("%s/%s", source, earlier) : source);
        list_add(results, result);
    }
}

GPtrArray *study_all_results(const study_t *study)
{
    GPtrArray *all = arena_list();
    g_ptr_array_extend(all, study->results, NULL, NULL);
    g_ptr_array_extend(all, study->extra_results, NULL, NULL);
    return all;
}

const char *study_purpose_of_extras(const study_t *study)
{
    GPtrArray *purposes = arena_list();
    LIST_FOR_EACH (const variation_t, variation, study->variations) {
        names_add(purposes, strcmp(variation->parameter, UNCERTAINTY) == 0 ? "uncertain parameters"
                                                                           : "assumptions");
    }
    return names_join(purposes, " and ");
}

void study_merge(study_t *study, const study_t *other, const char *source)
{
    if (study->results->len == 0) {
        study->title = other->title;
        study->description = other->description;
        study->version = other->version;
    } else if (strstr(study->title, other->title) == NULL) {
        study->title = arena_printf("%s; %s", study->title, other->title);
        study->description = "";
    }
    if (strcmp(study->version, other->version) != 0) {
        names_add(study->notes, arena_printf("%s was run with Orrery %s", source, other->version));
    }
    study_add_column(study, SOURCE_COLUMN, DIMENSION_NONE);
    LIST_FOR_EACH (const column_t, column, other->columns) {
        study_add_column(study, column->name, column->dimension);
    }
    LIST_FOR_EACH (const experiment_t, experiment, other->experiments) {
        if (study_results_of(study, experiment->name)->len == 0) {
            list_add(study->experiments, experiment);
        }
    }
    merge_results(study->results, other->results, source);
    merge_results(study->extra_results, other->extra_results, source);
    g_ptr_array_extend(study->variations, other->variations, NULL, NULL);
    GPtrArray *all = study_all_results(study);
    for (guint i = 0; i < all->len; i++) {
        ((result_t *)all->pdata[i])->id = (int)i + 1;
    }
    LIST_FOR_EACH (const char, note, other->notes) {
        names_add(study->notes, arena_printf("%s: %s", source, note));
    }
    merge_requests(study->figures, other->figures);
    merge_requests(study->fits, other->fits);
    merge_requests(study->claims, other->claims);
    merge_platforms(study, other);
    g_ptr_array_extend(study->sections, other->sections, NULL, NULL);
    study->gathers_published = study->gathers_published || other->gathers_published;
}

result_t *result_new(int id)
{
    result_t *result = ARENA_NEW(result_t);
    *result = (result_t){.id = id,
                         .status = STATUS_NOT_RUN,
                         .message = "",
                         .cells = json_object(),
                         .metrics = arena_list()};
    return result;
}

result_t *result_derive(const GPtrArray *runs)
{
    const result_t *first = runs->pdata[0];
    result_t *result = result_new(first->id);
    result->status = STATUS_OK;
    result->sources = (GPtrArray *)runs;
    for (void *at = json_object_iter(first->cells); at != NULL;
         at = json_object_iter_next(first->cells, at)) {
        const char *name = json_object_iter_key(at);
        bool is_shared = true;
        LIST_FOR_EACH (const result_t, run, runs) {
            is_shared = is_shared && strcmp(result_cell(run, name), result_cell(first, name)) == 0;
        }
        if (is_shared) {
            json_object_set(result->cells, name, json_object_iter_value(at));
        }
    }
    return result;
}

bool result_is_ok(const result_t *result)
{
    return strcmp(result->status, STATUS_OK) == 0;
}

bool result_has_ended(const result_t *result)
{
    return strcmp(result->status, STATUS_NOT_RUN) != 0;
}

void result_take_outcome(result_t *result, const result_t *other)
{
    result->status = other->status;
    result->message = other->message;
    result->metrics = other->metrics;
    result->account = other->account;
}

const char *result_cell(const result_t *result, const char *column)
{
    const char *text = json_string_value(json_object_get(result->cells, column));
    return text != NULL ? text : "";
}

void result_set_cell(result_t *result, const char *column, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    json_object_set_new(result->cells, column, json_string(valid));
}

const metric_t *result_metric(const result_t *result, const char *name)
{
    LIST_FOR_EACH (const metric_t, metric, result->metrics) {
        if (strcmp(metric->name, name) == 0) {
            return metric;
        }
    }
    return NULL;
}

void result_add_metric(result_t *result, const char *name, double value, const char *unit)
{
    metric_t *metric = (metric_t *)result_metric(result, name);
    if (metric == NULL) {
        metric = ARENA_NEW(metric_t);
        list_add(result->metrics, metric);
    }
    *metric = (metric_t){arena_take(g_utf8_make_valid(name, -1)), value,
                         arena_take(g_utf8_make_valid(unit, -1))};
}

bool metric_is_standard(const char *name)
{
    static const char *const standard[] = {"time", "compute", "messages", "bytes", NULL};
    return g_strv_contains(standard, name) || g_str_has_prefix(name, ALGORITHM_METRIC_PREFIX) ||
           g_str_has_prefix(name, STACK_METRIC_PREFIX);
}

GPtrArray *results_headline_metrics(const GPtrArray *results)
{
    GPtrArray *names = arena_list();
    LIST_FOR_EACH (const result_t, result, results) {
        LIST_FOR_EACH (const metric_t, metric, result->metrics) {
            if (!metric_is_standard(metric->name)) {
                names_add(names, metric->name);
            }
        }
    }
    if (names->len == 0) {
        list_add(names, "time");
    }
    return names;
}

bool metric_rises_with_gain(const metric_t *metric)
{
    return g_str_has_suffix(metric->unit, "/s") || strcmp(metric->name, "availability") == 0;
}

double metric_gain(const metric_t *metric, const metric_t *base)
{
    double saved = 100 * (base->value - metric->value) / base->value;
    return metric_rises_with_gain(metric) ? 0 - saved : saved;
}

const char *metric_format(const metric_t *metric)
{
    dimension_t dimension = units_dimension_of_base(metric->unit);
    const char *text = units_format((quantity_t){metric->value, dimension});
    return dimension == DIMENSION_NONE && *metric->unit != '\0'
               ? arena_printf("%s %s", text, metric->unit)
               : text;
}

const char *study_format_quantity(quantity_t quantity)
{
    const char *brief = units_format(quantity);
    double read_back = 0;
    bool is_lossy = quantity.dimension == DIMENSION_SIZE &&
                    units_parse_as(brief, DIMENSION_SIZE, &read_back, NULL) &&
                    read_back != quantity.value;
    return is_lossy ? arena_printf("%s B", units_plain(quantity.value)) : brief;
}

const char *study_format_cell(const study_t *study, const result_t *result, const char *column)
{
    const char *text = result_cell(result, column);
    const column_t *axis = study_column(study, column);
    dimension_t dimension = axis != NULL ? axis->dimension : DIMENSION_NONE;
    quantity_t quantity;
    if (dimension == DIMENSION_NONE || dimension == DIMENSION_FACTOR ||
        !units_parse(text, dimension, &quantity, NULL) || quantity.dimension != DIMENSION_NONE) {
        return text;
    }
    return study_format_quantity((quantity_t){quantity.value, dimension});
}

const char *study_label(const study_t *study, const result_t *result, const GPtrArray *columns)
{
    GPtrArray *parts = arena_list();
    LIST_FOR_EACH (const char, column, columns) {
        const char *text = study_format_cell(study, result, column);
        bool is_word = g_ascii_isalpha(*text) || *text == '.' || *text == '/';
        bool speaks_for_itself =
            strcmp(column, "name") == 0 || strcmp(column, "variant") == 0 ||
            (is_word && study_column(study, column)->dimension == DIMENSION_NONE);
        if (*text != '\0') {
            list_add(parts, speaks_for_itself ? text : arena_printf("%s = %s", column, text));
        }
    }
    return parts->len == 0 && columns->len > 0 ? "default" : names_join(parts, ", ");
}
