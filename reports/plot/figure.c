#include "reports/plot/figure.h"

#include "reports/plot/split.h"
#include "study/select.h"
#include "support/arena.h"
#include "support/list.h"

#include <math.h>
#include <string.h>

enum {
    LONGEST_NAME = 80
};

const char *const figure_keys[] = {
    "name",    "title",  "caption", "experiment", "where", "x",          "y",
    "series",  "panels", "log",     "kind",       "ratio", "crossovers", "overlay",
    "formats", "xlabel", "ylabel",  "gain",       "split", "remainder",  "shares",
    "fit",     "z",      "zlabel",  "line",       NULL};

bool figure_check_format(const char *format, place_t place, GError **error)
{
    static const char *const formats[] = {"svg", "pdf", "png", NULL};
    return g_strv_contains(formats, format) ||
           FAIL_AT(error, place, "unknown figure format '%s'; %s", format,
                   names_suggest(names_from(formats), format));
}

const char *figure_file_name(const char *text)
{
    g_autofree char *ascii = g_str_to_ascii(text, "C");
    g_autoptr(GString) name = g_string_new("");
    for (const char *at = ascii; *at != '\0' && name->len < LONGEST_NAME; at++) {
        if (g_ascii_isalnum(*at) || *at == '_') {
            g_string_append_c(name, g_ascii_tolower(*at));
        } else if (name->len > 0 && name->str[name->len - 1] != '-') {
            g_string_append_c(name, '-');
        }
    }
    g_string_truncate(name, name->len - (g_str_has_suffix(name->str, "-") ? 1 : 0));
    return arena_text(name->len > 0 ? name->str : "figure");
}

bool figure_read_columns(const study_t *study, const yaml_t *spec, const char *key,
                         GPtrArray *columns, GError **error)
{
    if (!yaml_read_names(spec, key, columns, error)) {
        return false;
    }
    LIST_FOR_EACH (const char, column, columns) {
        if (yaml_get(spec, key) != NULL &&
            !select_check_column(study, column, yaml_get(spec, key)->place, error)) {
            return false;
        }
    }
    return true;
}

bool figure_read_formats(const yaml_t *spec, GPtrArray *formats, GError **error)
{
    const yaml_t *entry = yaml_get(spec, "formats");
    if (!yaml_read_names(spec, "formats", formats, error)) {
        return false;
    }
    LIST_FOR_EACH (const char, format, formats) {
        if (entry != NULL && !figure_check_format(format, entry->place, error)) {
            return false;
        }
    }
    return true;
}

static bool read_style(figure_t *figure, const yaml_t *spec, GError **error)
{
    static const char *const scales[] = {"none", "x", "y", "xy", "yx", NULL};
    static const char *const kinds[] = {"lines", "bars", "heatmap", NULL};
    const char *kind = kinds[0];
    GPtrArray *logs = arena_list();
    if (!yaml_read_names(spec, "log", logs, error) || !yaml_read_text(spec, "kind", &kind, error) ||
        !figure_read_formats(spec, figure->formats, error) ||
        !yaml_read_flag(spec, "crossovers", &figure->marks_crossovers, error)) {
        return false;
    }
    if (yaml_get(spec, "log") != NULL) {
        const char *axes = logs->len > 0 ? names_join(logs, "") : scales[0];
        if (!g_strv_contains(scales, axes)) {
            return FAIL_AT(error, yaml_get(spec, "log")->place, "'log' must be x, y, xy or none");
        }
        figure->x_scale = strchr(axes, 'x') != NULL ? SCALE_LOG : SCALE_LINEAR;
        figure->y_scale = strchr(axes, 'y') != NULL ? SCALE_LOG : SCALE_LINEAR;
    }
    if (!g_strv_contains(kinds, kind)) {
        return FAIL_AT(error, yaml_get(spec, "kind")->place, "unknown kind '%s'; %s", kind,
                       names_suggest(names_from(kinds), kind));
    }
    figure->is_heat_map = strcmp(kind, "heatmap") == 0;
    figure->wants_bars = figure->is_heat_map || strcmp(kind, "bars") == 0;
    return true;
}

/* The series axis that has this value, or else the first. Merged folders put their own in front. */
static const char *column_having(const study_t *study, const figure_t *figure, const yaml_t *value)
{
    GPtrArray *columns = list_copy(figure->series);
    if (figure->is_heat_map || figure->series->len == 0) {
        list_extend(columns, figure->panels);
        list_add(columns, figure->x);
    }
    LIST_FOR_EACH (const char, column, columns) {
        if (select_by_value(study, figure->results, column, value, arena_list(), NULL) != NULL) {
            return column;
        }
    }
    return columns->pdata[0];
}

static bool read_references(const study_t *study, figure_t *figure, const yaml_t *ratio,
                            GPtrArray *unmatched, GError **error)
{
    GPtrArray *columns = arena_list();
    if (ratio->kind == YAML_SCALAR && figure->series->len == 0 &&
        strcmp(figure->x, "variant") != 0) {
        return select_fail_for_want_of_runs(
            error, ratio->place,
            arena_printf(
                "this figure has no series '%s'; name the runs by axis, such as {stack: smpi}",
                ratio->text));
    }
    if (ratio->kind == YAML_SCALAR) {
        list_add(columns, column_having(study, figure, ratio));
        figure->references =
            select_by_value(study, figure->results, columns->pdata[0], ratio, unmatched, error);
    } else {
        figure->references = select_where(study, figure->results, ratio, unmatched, error);
    }
    if (figure->references == NULL) {
        return false;
    }
    LIST_FOR_EACH (const yaml_t, entry, ratio->items) {
        list_add(columns, entry->key);
    }
    figure->compared = columns;
    figure->reference_label = study_label(study, figure->references->pdata[0], columns);
    return true;
}

/* `ratio` or `gain`, and `split`. */
static bool read_comparison(const study_t *study, figure_t *figure, const yaml_t *spec,
                            GPtrArray *unmatched, GError **error)
{
    const yaml_t *ratio = yaml_get(spec, "ratio");
    const yaml_t *gain = yaml_get(spec, "gain");
    bool has_split = yaml_get(spec, "split") != NULL;
    figure->shows_gain = gain != NULL || has_split;
    if (ratio != NULL && figure->shows_gain) {
        return FAIL_AT(error, ratio->place, "a figure shows a 'ratio' or a 'gain'; keep one");
    }
    if (yaml_get(spec, "remainder") != NULL && (gain == NULL || !has_split)) {
        return FAIL_AT(
            error, yaml_get(spec, "remainder")->place,
            "'remainder' labels a part of a 'split' that has a 'gain'; add those, or remove it");
    }
    if (yaml_get(spec, "shares") != NULL && !has_split) {
        return FAIL_AT(error, yaml_get(spec, "shares")->place,
                       "'shares' says how a 'split' is worked out; add one, or remove it");
    }
    const yaml_t *references = ratio != NULL ? ratio : gain;
    return (references == NULL || read_references(study, figure, references, unmatched, error)) &&
           (!has_split || split_read(study, figure, spec, unmatched, error));
}

static bool read_overlay(figure_t *figure, const yaml_t *spec, const char *beside, GError **error)
{
    static const char *const keys[] = {"file", "column", "label", "citation", NULL};
    const char *example = "{file: paper.csv, citation: 'Author 2004, figure 3'}";
    overlay_t *overlay = ARENA_NEW(overlay_t);
    if (!yaml_check_map(spec, example, error) || !yaml_check_keys(spec, keys, error) ||
        !yaml_read_text(spec, "citation", &overlay->citation, error) ||
        !yaml_read_text(spec, "label", &overlay->label, error)) {
        return false;
    }
    if (yaml_get(spec, "file") == NULL || overlay->citation == NULL) {
        return FAIL_AT(error, spec->place, "an overlay needs a file and a citation, such as %s",
                       example);
    }
    if (figure->wants_bars || !select_is_numeric(figure->results, figure->x)) {
        return FAIL_AT(error, spec->place,
                       "an overlay needs lines over a numeric x; '%s' gives bars", figure->x);
    }
    overlay->curve = curve_load(spec, beside, figure->x, figure->y->text, error);
    overlay->place = spec->place;
    overlay->label = overlay->label != NULL ? overlay->label : overlay->citation;
    list_add(figure->overlays, overlay);
    return overlay->curve != NULL;
}

static bool read_words(figure_t *figure, const yaml_t *spec, GError **error)
{
    return yaml_read_text(spec, "name", &figure->name, error) &&
           yaml_read_text(spec, "title", &figure->title, error) &&
           yaml_read_text(spec, "caption", &figure->caption, error) &&
           yaml_read_text(spec, "xlabel", &figure->x_label, error) &&
           yaml_read_text(spec, "ylabel", &figure->y_label, error) &&
           yaml_read_text(spec, "line", &figure->line, error);
}

/* Its y is an axis, which becomes the series, and its z the metric. */
static bool read_heat_map(const study_t *study, figure_t *figure, const yaml_t *spec,
                          GError **error)
{
    static const char *const others[] = {"series", "split", "overlay", "crossovers", "line"};
    const yaml_t *z = yaml_get(spec, "z") != NULL ? yaml_get(spec, "z") : yaml_get(spec, "zlabel");
    if (!figure->is_heat_map) {
        return z == NULL ||
               FAIL_AT(error, z->place, "only a heat map has a z; add 'kind: heatmap'");
    }
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++) {
        if (yaml_get(spec, others[i]) != NULL) {
            return FAIL_AT(error, yaml_get(spec, others[i])->place,
                           "a heat map has no '%s'; remove it", others[i]);
        }
    }
    if (yaml_get(spec, "x") == NULL || yaml_get(spec, "y") == NULL) {
        return FAIL_AT(error, spec->place,
                       "a heat map needs two axes and a metric, as in "
                       "{kind: heatmap, x: net.latency, y: ranks, z: time}");
    }
    if (!yaml_check_scalar(figure->y, error) ||
        !figure_read_columns(study, spec, "y", figure->series, error)) {
        return false;
    }
    figure->y = yaml_get(spec, "z") != NULL ? z : yaml_new_scalar("time", spec->place);
    figure->rows_label = figure->y_label;
    figure->y_label = NULL;
    return yaml_read_text(spec, "zlabel", &figure->y_label, error);
}

/* The parts take the place of the series. */
static bool read_parts(figure_t *figure, const yaml_t *spec, GError **error)
{
    static const char *const others[] = {"series", "kind",  "log",     "ratio",
                                         "gain",   "split", "overlay", "crossovers"};
    if (figure->y->kind != YAML_LIST || figure->y->items->len == 0) {
        return true;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++) {
        if (yaml_get(spec, others[i]) != NULL) {
            return FAIL_AT(error, yaml_get(spec, others[i])->place,
                           "a list under 'y' gives stacked bars, which have no '%s'; remove it",
                           others[i]);
        }
    }
    figure->parts = figure->y->items;
    LIST_FOR_EACH (const yaml_t, part, figure->parts) {
        if (part->kind != YAML_SCALAR) {
            return FAIL_AT(error, part->place, "each item of 'y' must be a metric's name");
        }
    }
    figure->y = figure->parts->pdata[0];
    figure->wants_bars = true;
    return true;
}

static bool read_axes(const study_t *study, figure_t *figure, const yaml_t *spec, GError **error)
{
    if (!yaml_check_scalar(figure->y, error) || !yaml_read_text(spec, "x", &figure->x, error) ||
        (figure->x && !select_check_column(study, figure->x, yaml_get(spec, "x")->place, error)) ||
        !figure_read_columns(study, spec, "series", figure->series, error) ||
        !figure_read_columns(study, spec, "panels", figure->panels, error)) {
        return false;
    }
    if (figure->x != NULL) {
        /* A figure of the whole file is about those experiments that have its x axis. */
        GPtrArray *having = arena_list();
        LIST_FOR_EACH (const result_t, result, figure->results) {
            if (*result_cell(result, figure->x) != '\0') {
                list_add(having, result);
            }
        }
        if (having->len == 0) {
            return FAIL_AT(error, yaml_get(spec, "x")->place,
                           "none of this figure's runs has '%s'; choose another x", figure->x);
        }
        figure->results = having;
    }
    if (yaml_get(spec, "split") == NULL) {
        figure_complete_axes(study, figure);
    }
    while (figure->parts != NULL && figure->series->len > 0) {
        list_add(figure->panels, g_ptr_array_steal_index(figure->series, 0));
    }
    return true;
}

figure_t *figure_new(const study_t *study, const char *metric, place_t place)
{
    return ARENA_MAKE(figure_t, .study = study, .y = yaml_new_scalar(metric, place),
                      .series = arena_list(), .panels = arena_list(), .overlays = arena_list(),
                      .formats = NAMES("svg"));
}

figure_t *figure_parse(const study_t *study, const request_t *request, GPtrArray *unmatched,
                       GError **error)
{
    const yaml_t *spec = request->spec;
    figure_t *figure = figure_new(study, "time", spec->place);
    figure->y = yaml_get(spec, "y") != NULL ? yaml_get(spec, "y") : figure->y;
    if (!yaml_check_map(spec, "{x: bytes, y: latency}", error) ||
        !yaml_check_keys(spec, figure_keys, error) || !read_words(figure, spec, error) ||
        !read_style(figure, spec, error) || !read_heat_map(study, figure, spec, error) ||
        !read_parts(figure, spec, error)) {
        return NULL;
    }
    figure->results = select_for_request(study, request, unmatched, error);
    if (figure->results == NULL || !read_axes(study, figure, spec, error) ||
        !read_comparison(study, figure, spec, unmatched, error)) {
        return NULL;
    }
    LIST_FOR_EACH (const yaml_t, overlay, yaml_as_list(yaml_get(spec, "overlay"))) {
        if (!read_overlay(figure, overlay, request->file, error)) {
            return NULL;
        }
    }
    const char *experiment = result_cell(figure->results->pdata[0], "experiment");
    figure->name = figure_file_name(
        figure->name != NULL ? figure->name : arena_printf("%s %s", experiment, figure->y->text));
    return figure;
}

bool figure_wants_more(const figure_t *figure)
{
    LIST_FOR_EACH (const result_t, result, figure->results) {
        const metric_t *metric = result_metric(result, figure->y->text);
        if (metric != NULL) {
            return metric_rises_with_gain(metric);
        }
    }
    return false;
}

double figure_compare(const figure_t *figure, const result_t *result, const result_t *reference)
{
    const metric_t *metric = result_metric(result, figure->y->text);
    const metric_t *base = reference != NULL ? result_metric(reference, figure->y->text) : NULL;
    if (metric == NULL || base == NULL) {
        return NAN;
    }
    return figure->shows_gain ? metric_gain(metric, base) : metric->value / base->value;
}
