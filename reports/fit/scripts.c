/* Reads `estimate` and `compositions`, and finds the model for each of their calls. */
#include "config/params/params.h"
#include "reports/fit/fit.h"
#include "study/select.h"
#include "support/arena.h"
#include "support/list.h"

#include <string.h>

#define CALLS_EXAMPLE "[{op: bcast, bytes: 1KiB, count: 10}]"

/* A setting that varies within a model, such as a shape that moves with p, agrees with any. */
static GPtrArray *agreeing(const GPtrArray *subjects, const result_t *run, const char *column)
{
    GPtrArray *chosen = arena_list();
    LIST_FOR_EACH (const subject_t, subject, subjects) {
        const char *shared = result_cell(subject->common, column);
        if (strcmp(shared, result_cell(run, column)) == 0 ||
            (*shared == '\0' && *result_cell(subject->common->sources->pdata[0], column) != '\0')) {
            list_add(chosen, subject);
        }
    }
    return chosen;
}

/* A collective that was fitted at one number of ranks says nothing about another. */
static GPtrArray *subjects_for(const fit_t *fit, const char *op, double ranks)
{
    GPtrArray *subjects = arena_list();
    LIST_FOR_EACH (const subject_t, subject, fit->subjects) {
        const fit_point_t *first = subject->points->pdata[0];
        if (strcmp(subject->op, op) == 0 &&
            (model_kind_has_ranks(subject->method.kind) || first->sample.ranks == ranks ||
             subject->operation == NULL || !subject->operation->is_collective)) {
            list_add(subjects, subject);
        }
    }
    return subjects;
}

static GPtrArray *machine_columns(const fit_t *fit)
{
    const char *const fields[] = {SOURCE_COLUMN, "platform", "stack", "ppn", "threads", NULL};
    GPtrArray *parameters = param_names();
    GPtrArray *columns = arena_list();
    LIST_FOR_EACH (const column_t, column, fit->study->columns) {
        if (!names_contain(fit->pooled, column->name) &&
            (g_strv_contains(fields, column->name) || names_contain(parameters, column->name))) {
            list_add(columns, column->name);
        }
    }
    return columns;
}

/* The model of that operation on the run's machine; other columns only choose among several. NULL,
 * with a reason, if there is not exactly one. */
static const subject_t *find_subject(const fit_t *fit, const char *op, const result_t *run,
                                     const char **reason)
{
    GPtrArray *subjects = subjects_for(fit, op, fit_ranks_of(fit, run));
    *reason = "none was fitted at its number of ranks";
    LIST_FOR_EACH (const char, column, fit->machine_columns) {
        GPtrArray *chosen = agreeing(subjects, run, column);
        if (chosen->len == 0 && subjects->len > 0) {
            const char *cell = result_cell(run, column);
            *reason = arena_printf("none was fitted with its %s (%s)", column,
                                   *cell != '\0' ? cell : "not set");
        }
        subjects = chosen;
    }
    LIST_FOR_EACH (const column_t, column, fit->study->columns) {
        GPtrArray *closer = subjects->len > 1 ? agreeing(subjects, run, column->name) : subjects;
        subjects = closer->len > 0 ? closer : subjects;
    }
    if (subjects->len > 1) {
        *reason = arena_printf("%u would do", subjects->len);
    }
    return subjects->len == 1 ? subjects->pdata[0] : NULL;
}

static script_t *script_new(const fit_t *fit, const result_t *run)
{
    return ARENA_MAKE(script_t, run, fit_ranks_of(fit, run), arena_list());
}

static void script_add(script_t *script, call_t call)
{
    list_add(script->calls, ARENA_COPY(call_t, &call));
}

static bool check_op(const fit_t *fit, const yaml_t *spec, const char *example, GError **error)
{
    const yaml_t *op = yaml_get(spec, "op");
    GPtrArray *ops = arena_list();
    LIST_FOR_EACH (const subject_t, subject, fit->subjects) {
        names_add(ops, subject->op);
    }
    if (op == NULL) {
        return FAIL_AT(error, spec->place, "'op' is missing; write it as in %s", example);
    }
    if (!yaml_check_scalar(op, error)) {
        return false;
    }
    if (!names_contain(ops, op->text)) {
        return select_fail_for_want_of_runs(error, op->place,
                                            arena_printf("this fit has no model of '%s'; %s",
                                                         op->text, names_suggest(ops, op->text)));
    }
    return true;
}

static bool check_calls(const fit_t *fit, const yaml_t *owner, GError **error)
{
    static const char *const keys[] = {"op", "bytes", "count", NULL};
    const yaml_t *calls = yaml_get(owner, "calls");
    if (calls == NULL || calls->kind != YAML_LIST || calls->items->len == 0) {
        return FAIL_AT(error, calls != NULL ? calls->place : owner->place,
                       "'calls' must list the operations, such as " CALLS_EXAMPLE);
    }
    LIST_FOR_EACH (const yaml_t, call, calls->items) {
        if (!yaml_check_map(call, "{op: bcast, bytes: 1KiB}", error) ||
            !yaml_check_keys(call, keys, error) || !check_op(fit, call, CALLS_EXAMPLE, error)) {
            return false;
        }
    }
    return true;
}

/* Leaves `script` alone, with a complaint, if a call has no model. */
static bool read_script(const fit_reader_t *reader, const yaml_t *calls, const result_t *run,
                        script_t **script, GError **error)
{
    script_t *read = script_new(reader->fit, run);
    LIST_FOR_EACH (const yaml_t, spec, calls->items) {
        const char *op = yaml_get(spec, "op")->text;
        const yaml_t *bytes = yaml_get(spec, "bytes");
        const yaml_t *count = yaml_get(spec, "count");
        const char *reason = NULL;
        call_t call = {find_subject(reader->fit, op, run, &reason), 0, 1};
        if (call.subject == NULL) {
            list_add(reader->unmatched,
                     arena_printf("%srun %d needs one model of %s, and %s; match the fit's runs "
                                  "to it, or leave it out with 'where'",
                                  place_prefix(spec->place), run->id, op, reason));
            return true;
        }
        if (bytes == NULL && model_kind_has_size(call.subject->method.kind)) {
            return FAIL_AT(error, spec->place, "%s needs a size; add 'bytes'", op);
        }
        call.size = ((const fit_point_t *)call.subject->points->pdata[0])->sample.size;
        if ((bytes != NULL && !formula_evaluate(bytes, DIMENSION_SIZE, run, reader->substitute,
                                                &call.size, error)) ||
            (count != NULL && !formula_evaluate(count, DIMENSION_NONE, run, reader->substitute,
                                                &call.count, error))) {
            return false;
        }
        call.size = operation_has_size(call.subject->operation) ? call.size : 0;
        script_add(read, call);
    }
    *script = read;
    return true;
}

static bool read_scripts(const fit_reader_t *reader, const yaml_t *owner, const GPtrArray *runs,
                         GPtrArray *scripts, GError **error)
{
    LIST_FOR_EACH (const result_t, run, runs) {
        script_t *script = NULL;
        if (!read_script(reader, yaml_get(owner, "calls"), run, &script, error)) {
            return false;
        }
        if (script != NULL) {
            list_add(scripts, script);
        }
    }
    return true;
}

static bool choose_application(const fit_reader_t *reader, const yaml_t *spec, GError **error)
{
    static const char *const keys[] = {"experiment", "where", "metric", "calls", NULL};
    fit_t *fit = reader->fit;
    application_t *application = ARENA_MAKE(
        application_t, .spec = spec, .metric = yaml_get(spec, "metric"), .scripts = arena_list());
    if (!yaml_check_map(spec, "{experiment: solver, calls: " CALLS_EXAMPLE "}", error) ||
        !yaml_check_keys(spec, keys, error) ||
        (application->metric != NULL && !yaml_check_scalar(application->metric, error))) {
        return false;
    }
    if (yaml_get(spec, "experiment") == NULL && yaml_get(spec, "where") == NULL) {
        return FAIL_AT(error, spec->place,
                       "say which runs are the application's: add 'experiment' or 'where'");
    }
    /* An experiment's fit may estimate another experiment's runs. */
    request_t request = {spec, fit->request->file, fit->request->experiments, NULL};
    if (yaml_get(spec, "experiment") != NULL) {
        request.experiments = arena_list();
        LIST_FOR_EACH (const experiment_t, experiment, fit->study->experiments) {
            list_add(request.experiments, experiment->name);
        }
    }
    application->runs = select_for_request(fit->study, &request, reader->unmatched, error);
    if (application->runs == NULL) {
        return false;
    }
    LIST_FOR_EACH (result_t, run, application->runs) {
        g_ptr_array_remove(fit->runs, run);
    }
    list_add(fit->applications, application);
    return true;
}

bool scripts_choose_applications(const fit_reader_t *reader, GError **error)
{
    GPtrArray *specs = yaml_as_list(yaml_get(reader->fit->request->spec, "estimate"));
    LIST_FOR_EACH (const yaml_t, spec, specs) {
        GError *problem = NULL;
        if (!choose_application(reader, spec, &problem) &&
            !fit_do_without(reader, problem, error)) {
            return false;
        }
        if (reader->fit->runs->len == 0) {
            return select_fail_for_want_of_runs(
                error, spec->place,
                "this leaves no runs to fit; give the application an experiment of its own");
        }
    }
    return true;
}

static void add_composition(fit_t *fit, const subject_t *primitive, const GPtrArray *steps,
                            GPtrArray *scripts)
{
    if (scripts->len == primitive->points->len) {
        list_add(fit->compositions,
                 ARENA_MAKE(composition_t, primitive, names_join(steps, " + "), scripts));
    }
}

static const char *describe_step(const char *count, const char *op, const char *size)
{
    return arena_printf("%s%s%s(%s)", count, *count != '\0' ? " x " : "", op, size);
}

static void add_equivalence(fit_t *fit, const subject_t *primitive,
                            const equivalence_t *equivalence)
{
    static const char *const sizes[] = {
        [TIMES_ONE] = "n", [TIMES_ZERO] = "empty", [TIMES_P] = "n p", [OVER_P] = "n / p"};
    GPtrArray *scripts = arena_list();
    GPtrArray *steps = arena_list();
    LIST_FOR_EACH (const fit_point_t, point, primitive->points) {
        script_t *script = script_new(fit, point->run);
        for (const struct step *step = equivalence->steps; step->op != NULL; step++) {
            const subject_t *subject = find_subject(fit, step->op, point->run, &(const char *){0});
            if (subject == NULL) {
                return;
            }
            script_add(script, (call_t){subject,
                                        point->sample.size * multiple_at(step->size, script->ranks),
                                        multiple_at(step->count, script->ranks)});
            names_add(steps,
                      describe_step(step->count == TIMES_ONE ? "" : multiple_text(step->count),
                                    step->op, sizes[step->size]));
        }
        list_add(scripts, script);
    }
    add_composition(fit, primitive, steps, scripts);
}

static bool read_composition(const fit_reader_t *reader, const yaml_t *spec, GError **error)
{
    static const char *const keys[] = {"op", "calls", NULL};
    const char *example = "{op: allreduce, calls: " CALLS_EXAMPLE "}";
    fit_t *fit = reader->fit;
    if (!yaml_check_map(spec, example, error) || !yaml_check_keys(spec, keys, error) ||
        !check_op(fit, spec, example, error) || !check_calls(fit, spec, error)) {
        return false;
    }
    GPtrArray *steps = arena_list();
    LIST_FOR_EACH (const yaml_t, call, yaml_get(spec, "calls")->items) {
        const yaml_t *count = yaml_get(call, "count");
        const yaml_t *bytes = yaml_get(call, "bytes");
        list_add(steps, describe_step(count != NULL ? count->text : "", yaml_get(call, "op")->text,
                                      bytes != NULL ? bytes->text : ""));
    }
    LIST_FOR_EACH (const subject_t, subject, fit->subjects) {
        if (strcmp(subject->op, yaml_get(spec, "op")->text) == 0) {
            GPtrArray *scripts = arena_list();
            if (!read_scripts(reader, spec, subject->common->sources, scripts, error)) {
                return false;
            }
            add_composition(fit, subject, steps, scripts);
        }
    }
    return true;
}

bool scripts_read(const fit_reader_t *reader, GError **error)
{
    fit_t *fit = reader->fit;
    fit->machine_columns = machine_columns(fit);
    for (guint i = 0; i < fit->applications->len; i++) {
        const application_t *application = fit->applications->pdata[i];
        GError *problem = NULL;
        if (check_calls(fit, application->spec, &problem) &&
            read_scripts(reader, application->spec, application->runs, application->scripts,
                         &problem)) {
            continue;
        }
        if (!fit_do_without(reader, problem, error)) {
            return false;
        }
        g_ptr_array_remove_index(fit->applications, i--);
    }
    LIST_FOR_EACH (const subject_t, subject, fit->subjects) {
        for (const equivalence_t *known = equivalences; known->op != NULL; known++) {
            if (strcmp(known->op, subject->op) == 0) {
                add_equivalence(fit, subject, known);
            }
        }
    }
    LIST_FOR_EACH (const yaml_t, spec, yaml_as_list(yaml_get(fit->request->spec, "compositions"))) {
        GError *problem = NULL;
        if (!read_composition(reader, spec, &problem) && !fit_do_without(reader, problem, error)) {
            return false;
        }
    }
    return true;
}
