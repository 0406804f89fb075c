/* Sorts a fit's runs into those of one model each, and names them. */
#include "reports/fit/fit.h"
#include "reports/fit/solve.h"
#include "study/select.h"
#include "support/arena.h"
#include "support/list.h"

typedef struct sorter {
    const fit_reader_t *reader;
    const model_kind_t *kind;
    method_t method;
    GPtrArray *keys; /* columns in which subjects may differ */
} sorter_t;

/* A program that has no such setting is one operation. */
static const char *op_of(const fit_t *fit, const result_t *run)
{
    const char *op = result_cell(run, fit->op);
    return *op != '\0' ? op : result_cell(run, "app");
}

static model_kind_t usual_kind(const fit_t *fit, const GPtrArray *runs)
{
    const operation_t *operation = operation_find(op_of(fit, runs->pdata[0]));
    if (!operation_has_size(operation)) {
        return MODEL_BARRIER;
    }
    if (!operation_is_collective(operation) ||
        select_groups_by(runs, fit->ranks)->len < MODEL_LEAST_VALUES) {
        return MODEL_PIECEWISE;
    }
    return select_groups_by(runs, fit->size)->len > 1 ? MODEL_COLLECTIVE : MODEL_BARRIER;
}

static bool read_point(const sorter_t *sorter, const subject_t *subject, fit_point_t *point,
                       GError **error)
{
    const fit_t *fit = sorter->reader->fit;
    const yaml_t *spec = fit->request->spec;
    const char *size = result_cell(point->run, fit->size);
    sample_t *sample = &point->sample;
    double bytes = 0;
    bool is_size =
        units_parse_as(size, DIMENSION_SIZE, &bytes, NULL) && isfinite(bytes) && bytes >= 0;
    /* A model of ts alone keeps the size too, since it says nothing of any other. */
    sample->size = is_size && operation_has_size(subject->operation) ? bytes : 0;
    bool was_named = yaml_get(spec, "size") != NULL && *size != '\0';
    if (!is_size && (was_named || model_kind_has_size(subject->method.kind))) {
        return FAIL_AT(error, spec->place,
                       "run %d has %s for %s; name the size in bytes with 'size', or narrow the "
                       "runs with 'experiment' or 'where'",
                       point->run->id, *size != '\0' ? arena_printf("'%s'", size) : "no value",
                       fit->size);
    }
    sample->ranks = fit_ranks_of(fit, point->run);
    if (!(sample->ranks >= 1 && isfinite(sample->ranks))) {
        return FAIL_AT(error, spec->place,
                       "run %d has '%s' for %s; name the number of ranks with 'ranks'",
                       point->run->id, result_cell(point->run, fit->ranks), fit->ranks);
    }
    if (yaml_get(spec, "traffic") != NULL) {
        return formula_evaluate(yaml_get(spec, "traffic"), DIMENSION_NONE, point->run,
                                sorter->reader->substitute, &point->traffic, error);
    }
    point->traffic =
        subject->operation != NULL ? multiple_at(subject->operation->traffic, sample->ranks) : NAN;
    return true;
}

/* A sweep repeats an operation for settings that it ignores, and copies would pass for evidence. */
static GPtrArray *drop_copies(const fit_t *fit, const subject_t *subject, GPtrArray *runs)
{
    const operation_t *operation = subject->operation;
    if (!operation_has_size(operation)) {
        runs = select_groups_by(runs, fit->size)->pdata[0];
    }
    GPtrArray *chosen = arena_list();
    LIST_FOR_EACH (const result_t, run, runs) {
        if (operation == NULL || operation->reduces ||
            !g_ptr_array_find(fit->no_op_runs, run, NULL)) {
            list_add(chosen, run);
        }
    }
    return chosen->len > 0 ? chosen : runs;
}

static bool add_subject(const sorter_t *sorter, GPtrArray *runs, model_kind_t kind, GError **error)
{
    fit_t *fit = sorter->reader->fit;
    const yaml_t *traffic = yaml_get(fit->request->spec, "traffic");
    subject_t *subject = ARENA_NEW(subject_t);
    const char *op = op_of(fit, runs->pdata[0]);
    *subject = (subject_t){.index = fit->subjects->len,
                           .op = op,
                           .operation = operation_find(op),
                           .points = arena_list(),
                           .method = sorter->method};
    subject->method.kind = kind;
    subject->traffic_text =
        subject->operation != NULL ? multiple_text(subject->operation->traffic) : NULL;
    if (traffic != NULL) {
        subject->traffic_text = traffic->text;
    }
    runs = drop_copies(fit, subject, runs);
    subject->common = result_derive(runs);
    LIST_FOR_EACH (const result_t, run, runs) {
        fit_point_t *point = ARENA_MAKE(fit_point_t, .run = run);
        point->sample.is_no_op = g_ptr_array_find(fit->no_op_runs, run, NULL);
        if (!read_point(sorter, subject, point, error)) {
            return false;
        }
        list_add(subject->points, point);
    }
    list_add(fit->subjects, subject);
    return true;
}

/* The runs are of one operation. Any column that does not just move with n or p parts them. */
static bool add_subjects(const sorter_t *sorter, const GPtrArray *runs, GError **error)
{
    const fit_t *fit = sorter->reader->fit;
    GPtrArray *given = NAMES(fit->size, fit->ranks);
    list_extend(given, fit->pooled);
    GPtrArray *keys = select_keys(fit->study, runs, given);
    GPtrArray *groups = select_groups(runs, keys);
    list_extend(sorter->keys, keys);
    LIST_FOR_EACH (GPtrArray, group, groups) {
        model_kind_t kind = sorter->kind != NULL ? *sorter->kind : usual_kind(fit, group);
        GPtrArray *fixed = arena_list();
        if (!model_kind_has_ranks(kind)) {
            list_add(fixed, fit->ranks);
        }
        const operation_t *operation = operation_find(op_of(fit, group->pdata[0]));
        if (!model_kind_has_size(kind) && operation_has_size(operation)) {
            list_add(fixed, fit->size);
        }
        GPtrArray *parts = select_groups(group, fixed);
        if (parts->len > 1) {
            list_extend(sorter->keys, fixed);
        }
        LIST_FOR_EACH (GPtrArray, part, parts) {
            if (!add_subject(sorter, part, kind, error)) {
                return false;
            }
        }
    }
    return true;
}

/* Adds those candidates to `keys` that tell more of the results apart. */
static void refine(const GPtrArray *results, GPtrArray *keys, const GPtrArray *candidates)
{
    LIST_FOR_EACH (const char, candidate, candidates) {
        guint groups = select_groups(results, keys)->len;
        list_add(keys, candidate);
        if (select_groups(results, keys)->len == groups) {
            g_ptr_array_remove_index(keys, keys->len - 1);
        }
    }
}

/* By the fewest columns. A case's `name` is preferred, if it names libraries. */
static void label_libraries(const sorter_t *sorter)
{
    const fit_t *fit = sorter->reader->fit;
    GPtrArray *commons = arena_list();
    LIST_FOR_EACH (const subject_t, subject, fit->subjects) {
        list_add(commons, subject->common);
    }
    GPtrArray *keys = arena_list();
    refine(commons, keys, sorter->keys);
    GPtrArray *named = NAMES("name");
    refine(commons, named, sorter->keys);
    if (keys->len > 0 && select_groups(commons, named)->len == select_groups(commons, keys)->len &&
        select_groups_by(commons, "name")->len > 1) {
        keys = named;
    }
    /* Two experiments or programs may have run the same operation on the same library. */
    GPtrArray *with_op = NAMES(fit->op);
    list_extend(with_op, keys);
    LIST_FOR_EACH (subject_t, subject, fit->subjects) {
        result_set_cell((result_t *)subject->common, fit->op, subject->op);
    }
    refine(commons, with_op, NAMES("experiment", "app"));
    g_ptr_array_remove_index(with_op, 0);
    LIST_FOR_EACH (subject_t, subject, fit->subjects) {
        subject->library = study_label(fit->study, subject->common, with_op);
    }
}

static void check_sweep(const fit_reader_t *reader, const subject_t *subject)
{
    g_autoptr(GArray) samples = g_array_new(FALSE, FALSE, sizeof(sample_t));
    LIST_FOR_EACH (const fit_point_t, point, subject->points) {
        g_array_append_vals(samples, &point->sample, 1);
    }
    const char *reason = solve_why_too_few(samples, subject->method);
    if (reason != NULL) {
        list_add(reader->unmatched,
                 arena_printf("%s%s cannot have a %s model: %s; sweep more values, or leave it "
                              "out with 'experiment' or 'where'",
                              place_prefix(reader->fit->request->spec->place),
                              subject_title(subject), model_kind_names[subject->method.kind],
                              reason));
    }
}

bool subjects_read(const fit_reader_t *reader, const model_kind_t *kind, method_t method,
                   GError **error)
{
    fit_t *fit = reader->fit;
    const char *const libraries[] = {SOURCE_COLUMN, "variant", "platform", "stack", NULL};
    const char *const programs[] = {"experiment", "app", fit->op, NULL};
    sorter_t sorter = {reader, kind, method, names_from(libraries)};
    GPtrArray *always = names_from(libraries);
    list_extend(always, names_from(programs));
    for (guint i = always->len; i-- > 0;) {
        if (names_contain(fit->pooled, always->pdata[i])) {
            g_ptr_array_remove_index(always, i);
        }
    }
    LIST_FOR_EACH (const GPtrArray, group, select_groups(fit->runs, always)) {
        if (!add_subjects(&sorter, group, error)) {
            return false;
        }
    }
    label_libraries(&sorter);
    LIST_FOR_EACH (const subject_t, subject, fit->subjects) {
        check_sweep(reader, subject);
    }
    return true;
}
