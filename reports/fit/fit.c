#include "reports/fit/fit.h"

#include "config/params/params.h"
#include "reports/plot/figure.h"
#include "study/select.h"
#include "support/arena.h"
#include "support/list.h"

#include <string.h>

const char *const fit_keys[] = {"name",       "experiment", "where",        "metric",  "size",
                                "ranks",      "op",         "model",        "pieces",  "no_op",
                                "repeats",    "traffic",    "estimate",     "formats", "resolution",
                                "confidence", "max_error",  "compositions", NULL};

static bool read_share(const yaml_t *spec, const char *key, double most, double *share,
                       GError **error)
{
    const yaml_t *yaml = yaml_get(spec, key);
    if (yaml == NULL) {
        return true;
    }
    char *end = NULL;
    double percent = g_ascii_strtod(yaml->text, &end);
    if (strcmp(end + strspn(end, " "), "%") != 0 || !(percent > 0 && percent <= most)) {
        return FAIL_AT(error, yaml->place,
                       "'%s' must be a percentage above 0 and at most %g%%, such as %g%%", key,
                       most, 100 * *share);
    }
    *share = percent / 100;
    return true;
}

static bool read_pieces(const yaml_t *pieces, method_t *method, GError **error)
{
    guint64 count = 0;
    if (pieces == NULL) {
        return true;
    }
    if (!model_kind_has_pieces(method->kind)) {
        return FAIL_AT(
            error, pieces->place,
            "only a piecewise or collective model has 'pieces'; remove them, or change 'model'");
    }
    if (strcmp(pieces->text, "auto") != 0 &&
        !g_ascii_string_to_unsigned(pieces->text, 10, 1, MODEL_MOST_PIECES, &count, NULL)) {
        return FAIL_AT(error, pieces->place, "'pieces' must be auto, or a number from 1 to %d",
                       MODEL_MOST_PIECES);
    }
    method->pieces = (guint)count;
    return true;
}

static bool read_method(const yaml_t *spec, method_t *method, GError **error)
{
    GPtrArray *kinds = names_from(model_kind_names);
    const char *kind = model_kind_names[MODEL_PIECEWISE];
    if (!yaml_read_text(spec, "model", &kind, error)) {
        return false;
    }
    if (!names_contain(kinds, kind)) {
        return FAIL_AT(error, yaml_get(spec, "model")->place, "unknown model '%s'; %s", kind,
                       names_suggest(kinds, kind));
    }
    method->kind = (model_kind_t)names_find(kinds, kind);
    return read_pieces(yaml_get(spec, "pieces"), method, error) &&
           read_share(spec, "confidence", 99.99, &method->confidence, error) &&
           read_share(spec, "resolution", 50, &method->resolution, error) &&
           read_share(spec, "max_error", 100, &method->max_error, error);
}

static bool some_run_has(const fit_t *fit, const char *name)
{
    LIST_FOR_EACH (const result_t, run, fit->runs) {
        if (*result_cell(run, name) != '\0') {
            return true;
        }
    }
    return false;
}

/* A setting need not vary to be named here. */
static bool read_cell_name(const fit_t *fit, const char *key, const char **name, GError **error)
{
    const yaml_t *yaml = yaml_get(fit->request->spec, key);
    if (yaml == NULL) {
        return true;
    }
    if (!yaml_read_text(fit->request->spec, key, name, error)) {
        return false;
    }
    if (!some_run_has(fit, *name)) {
        return select_fail_for_want_of_runs(
            error, yaml->place,
            arena_printf("none of this fit's runs has '%s'; %s", *name,
                         names_suggest(study_column_names(fit->study), *name)));
    }
    return true;
}

/* `bytes`, or else the longest sweep among the program's own settings, sizes first. */
static const char *usual_size(const fit_t *fit)
{
    if (some_run_has(fit, "bytes")) {
        return "bytes";
    }
    GPtrArray *sizes = arena_list();
    GPtrArray *plain = arena_list();
    LIST_FOR_EACH (const char, name,
                   select_keys(fit->study, fit->runs, NAMES(fit->ranks, "ppn", "threads"))) {
        dimension_t dimension = study_column(fit->study, name)->dimension;
        if (!names_contain(param_names(), name) && !names_contain(fit->pooled, name) &&
            strcmp(name, "ranks") != 0 &&
            (dimension == DIMENSION_SIZE || dimension == DIMENSION_NONE)) {
            list_add(dimension == DIMENSION_SIZE ? sizes : plain, name);
        }
    }
    const char *longest = select_longest_sweep(fit->runs, sizes->len > 0 ? sizes : plain);
    return longest != NULL ? longest : "bytes";
}

static bool read_size(const fit_reader_t *reader, GError **error)
{
    fit_t *fit = reader->fit;
    const yaml_t *size = yaml_get(fit->request->spec, "size");
    if (size == NULL) {
        fit->size = usual_size(fit);
        return true;
    }
    if (formula_has_expression(size)) {
        fit->size = size->text;
        LIST_FOR_EACH (const result_t, run, fit->runs) {
            if (!formula_evaluate(size, DIMENSION_SIZE, run, reader->substitute, &(double){0},
                                  error)) {
                return false;
            }
        }
        return true;
    }
    if (!read_cell_name(fit, "size", &fit->size, error)) {
        return false;
    }
    const column_t *column = study_column(fit->study, fit->size);
    return column == NULL || column->dimension == DIMENSION_NONE ||
           column->dimension == DIMENSION_SIZE ||
           FAIL_AT(error, size->place, "%s is %s; name the setting that is the size in bytes",
                   fit->size, units_describe(column->dimension));
}

bool fit_do_without(const fit_reader_t *reader, GError *problem, GError **error)
{
    if (problem->code != SELECT_NO_RUNS) {
        g_propagate_error(error, problem);
        return false;
    }
    list_add(reader->unmatched, arena_text(problem->message));
    list_add(reader->fit->omissions, arena_text(problem->message));
    g_error_free(problem);
    return true;
}

static bool read_no_op(const fit_reader_t *reader, GError **error)
{
    fit_t *fit = reader->fit;
    const yaml_t *where = yaml_get(fit->request->spec, "no_op");
    if (where == NULL) {
        list_add(fit->pooled, "operator");
        LIST_FOR_EACH (const result_t, run, fit->runs) {
            if (strcmp(result_cell(run, "operator"), "none") == 0) {
                list_add(fit->no_op_runs, run);
            }
        }
        return true;
    }
    if (!yaml_check_map(where, "{operator: none}", error)) {
        return false;
    }
    LIST_FOR_EACH (const yaml_t, entry, where->items) {
        list_add(fit->pooled, entry->key);
    }
    GError *problem = NULL;
    GPtrArray *runs = select_where(fit->study, fit->runs, where, reader->unmatched, &problem);
    if (runs == NULL) {
        return fit_do_without(reader, problem, error);
    }
    fit->no_op_runs = runs;
    return true;
}

static bool read_columns(const fit_reader_t *reader, GError **error)
{
    fit_t *fit = reader->fit;
    const yaml_t *spec = fit->request->spec;
    if (!figure_read_columns(fit->study, spec, "repeats", fit->pooled, error)) {
        return false;
    }
    if (yaml_get(spec, "repeats") == NULL) {
        list_add(fit->pooled, "seed");
    }
    return read_no_op(reader, error) && read_cell_name(fit, "ranks", &fit->ranks, error) &&
           read_cell_name(fit, "op", &fit->op, error) && read_size(reader, error);
}

fit_t *fit_parse(const study_t *study, const request_t *request, substitute_t *substitute,
                 GPtrArray *unmatched, GError **error)
{
    const yaml_t *spec = request->spec;
    fit_t *fit = ARENA_MAKE(
        fit_t, .study = study, .request = request, .metric = yaml_get(spec, "metric"),
        .ranks = "ranks", .op = "op", .no_op_runs = arena_list(), .pooled = arena_list(),
        .subjects = arena_list(), .compositions = arena_list(), .applications = arena_list(),
        .omissions = arena_list(), .formats = arena_list());
    fit_reader_t reader = {fit, substitute, unmatched};
    method_t method = METHOD_USUAL;
    if (!yaml_check_map(spec, "{} or {size: bytes, metric: latency}", error) ||
        !yaml_check_keys(spec, fit_keys, error) ||
        !yaml_read_text(spec, "name", &fit->name, error) ||
        (fit->metric != NULL && !yaml_check_scalar(fit->metric, error)) ||
        !figure_read_formats(spec, fit->formats, error) || !read_method(spec, &method, error)) {
        return NULL;
    }
    bool has_kind = yaml_get(spec, "model") != NULL;
    fit->runs = select_for_request(study, request, unmatched, error);
    if (fit->runs == NULL || !scripts_choose_applications(&reader, error) ||
        !read_columns(&reader, error) ||
        !subjects_read(&reader, has_kind ? &method.kind : NULL, method, error) ||
        !scripts_read(&reader, error)) {
        return NULL;
    }
    fit->name = fit->name != NULL ? fit->name : result_cell(fit->runs->pdata[0], "experiment");
    return fit;
}

double fit_ranks_of(const fit_t *fit, const result_t *run)
{
    const char *text = result_cell(run, fit->ranks);
    double ranks = NAN;
    units_parse_as(*text != '\0' ? text : result_cell(run, "ranks"), DIMENSION_NONE, &ranks, NULL);
    return ranks;
}

const char *subject_title(const subject_t *subject)
{
    return *subject->library != '\0' ? arena_printf("%s on %s", subject->op, subject->library)
                                     : subject->op;
}
