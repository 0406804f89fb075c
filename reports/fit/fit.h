/* The entries of `fit:`: which runs make which models, and what the models are to be used for. */
#pragma once

#include "reports/fit/formula.h"
#include "reports/fit/model.h"
#include "reports/fit/operations.h"

typedef struct fit_point {
    const result_t *run;
    sample_t sample; /* without its time */
    double traffic;  /* the factor of aggregate metrics; NaN if unknown */
} fit_point_t;

/* One operation of one library: the runs that one model is fitted to. */
typedef struct subject {
    guint index; /* among its fit's */
    const char *op;
    const operation_t *operation; /* NULL if the name is the user's own */
    const char *library;          /* a label; empty if the fit has only one */
    const result_t *common;       /* has the cells in which all its runs agree */
    GPtrArray *points;
    method_t method;
    const char *traffic_text; /* NULL if the factor is unknown */
} subject_t;

typedef struct call {
    const subject_t *subject;
    double size, count;
} call_t;

/* Calls that stand for a run: those of an application, or those that could replace a primitive. */
typedef struct script {
    const result_t *run;
    double ranks;
    GPtrArray *calls;
} script_t;

/* One way of doing without a primitive. */
typedef struct composition {
    const subject_t *primitive;
    const char *text;   /* "gather(n) + bcast(n p)" */
    GPtrArray *scripts; /* one for each of the primitive's points */
} composition_t;

typedef struct application {
    const yaml_t *spec;
    const yaml_t *metric; /* its emulated communication time; NULL for the usual one */
    GPtrArray *runs;
    GPtrArray *scripts; /* one for each of those runs whose calls all have models */
} application_t;

typedef struct fit {
    const study_t *study;
    const request_t *request;
    const char *name;
    const yaml_t *metric;          /* NULL for the usual one */
    const char *size, *ranks, *op; /* names of cells */
    GPtrArray *runs, *no_op_runs;  /* the second are among the first */
    GPtrArray *pooled;             /* columns that may vary within one model */
    GPtrArray *machine_columns;    /* those in which a model must agree with a run that uses it */
    GPtrArray *subjects, *compositions, *applications, *formats;
    GPtrArray *omissions; /* why parts of it are left out */
} fit_t;

/* Those of an entry; ends with NULL. */
extern const char *const fit_keys[];

/* What the parts of the parser share. */
typedef struct fit_reader {
    fit_t *fit;
    substitute_t *substitute;
    GPtrArray *unmatched;
} fit_reader_t;

/* For an optional part that could not be read. If it only lacks runs, as after --only, the fit goes
 * on without it. Takes over `problem`. */
bool fit_do_without(const fit_reader_t *reader, GError *problem, GError **error);

/* Needs only the runs' cells, so it can be done before anything runs. `unmatched` is as for
 * select_by_value(), and also hears of models that are bound to be refused. NULL on error. */
fit_t *fit_parse(const study_t *study, const request_t *request, substitute_t *substitute,
                 GPtrArray *unmatched, GError **error);

/* A run's number of ranks, by the fit's column if it has that. */
double fit_ranks_of(const fit_t *fit, const result_t *run);

/* "bcast on t3e" */
const char *subject_title(const subject_t *subject);

/* subjects.c: sorts the fit's runs into subjects. `kind` is NULL to let the runs decide. */
bool subjects_read(const fit_reader_t *reader, const model_kind_t *kind, method_t method,
                   GError **error);

/* scripts.c. Applications are chosen before the subjects, since their runs are not fitted. */
bool scripts_choose_applications(const fit_reader_t *reader, GError **error);
bool scripts_read(const fit_reader_t *reader, GError **error);
