/* The runs of one or more scenarios with their results: all that a report is made from. */
#ifndef ORRERY_REPORTS_STUDY_H
#define ORRERY_REPORTS_STUDY_H

#include "models/params/units.h"
#include "support/node.h"

#define STATUS_OK "ok"
#define STATUS_FAILED "failed"
#define STATUS_TIMEOUT "timeout"
#define STATUS_NOT_RUN "not-run"

/* The unit of a metric that is a percentage. */
#define METRIC_PERCENT "%"

typedef struct metric {
    const char *name;
    double value;
    const char *unit;
} metric_t;

typedef struct column {
    const char *name;
    dimension_t dimension; /* of its cells that are numbers */
} column_t;

typedef struct result {
    int id;
    const char *status;
    const char *message; /* why it did not succeed */
    json_t *cells;       /* column name to text */
    GPtrArray *metrics;  /* none unless it succeeded */
    json_t *account;     /* where its time went (see account.h); NULL if that is not known */
    GPtrArray *sources;  /* of a result that is worked out from runs; NULL for a run */
    const char *hash;    /* of all the run's inputs; NULL unless it is part of a sweep */
} result_t;

typedef struct parameter_value {
    double number;
    const char *text; /* for people */
} parameter_value_t;

/* A run repeated with another value of one parameter, for a claim that assumes it. */
typedef struct variation {
    const result_t *from;
    result_t *result;              /* shared by equal variations; `from` if nothing changes */
    const char *parameter, *tried; /* a value or a factor */
    parameter_value_t before, after;
    const char *origin; /* of the value before: assumed, fitted, published or set */
} variation_t;

typedef struct experiment {
    const char *name, *title, *description; /* the last two may be empty */
    const char *baseline;                   /* a variant, or empty */
    bool is_repeated;                       /* with seeds that differ */
} experiment_t;

/* An entry of `figures:`, `fit:` or `expect:`, as written. */
typedef struct request {
    const node_t *spec;
    const char *file;       /* that its paths are relative to */
    GPtrArray *experiments; /* names of those that it can see */
} request_t;

typedef struct parameter_row {
    const char *name, *origin;
    GPtrArray *values; /* each that some run had */
    GHashTable *known; /* the same, since a sweep may have thousands; NULL in a stored row */
} parameter_row_t;

typedef struct platform_sheet {
    const char *name, *title;
    GPtrArray *rows;
} platform_sheet_t;

typedef struct study {
    const char *title, *description;
    const char *version; /* of the Orrery that made the runs */
    GPtrArray *columns;  /* experiment, platform, stack, app, ranks, then the other axes */
    GPtrArray *results, *experiments, *figures, *fits, *claims, *platforms, *notes;
    GPtrArray *findings;    /* of the fits: made to check requests, and again from the results */
    GPtrArray *sections;    /* that the command wrote, and that cannot be made from the results */
    bool gathers_published; /* so all published values go in one table */
    GPtrArray *variations;
    GPtrArray *extra_results; /* of the variations; numbered after `results`, and no part of them */
    json_t *recipe;           /* what the runner needs to repeat it; NULL for merged results */
    json_t *sweep;            /* what its shards need to be joined; NULL if it is no sweep */
    struct fit_view *view;    /* NULL unless the results are the rows of a fit */
} study_t;

/* The column that tells merged result folders apart. */
#define SOURCE_COLUMN "source"

/* The column that tells repetitions apart. */
#define REPETITION_COLUMN "seed"

/* In place of a variation's parameter, where it sets all the uncertain ones. */
#define UNCERTAINTY "uncertainty"

study_t *study_new(void);
const column_t *study_column(const study_t *study, const char *name);
void study_add_column(study_t *study, const char *name, dimension_t dimension);
GPtrArray *study_column_names(const study_t *study);
GPtrArray *study_results_of(const study_t *study, const char *experiment);

bool study_is_repeated(const study_t *study, const char *experiment);

/* What the extra results are there to try. */
const char *study_purpose_of_extras(const study_t *study);

/* The results, and then the extra ones. */
GPtrArray *study_all_results(const study_t *study);

/* Leaves only those results, numbered from 1, and the experiments and requests that have some. */
void study_narrow(study_t *study, GPtrArray *results);

/* Records that a parameter had this value, from this origin, in some run on the platform. */
void study_note_parameter(study_t *study, const platform_sheet_t *platform, const char *name,
                          const char *value, const char *origin);

/* Adds another study's runs, marked with `source`. */
void study_merge(study_t *study, const study_t *other, const char *source);

result_t *result_new(int id);

/* A result to be worked out from those runs. It has the cells that they share, and the first's id.
 */
result_t *result_derive(const GPtrArray *runs);

bool result_is_ok(const result_t *result);

/* Any status but not-run. */
bool result_has_ended(const result_t *result);

/* Takes how another run with the same inputs went, and keeps its own number and cells. */
void result_take_outcome(result_t *result, const result_t *other);

/* Empty where the column does not apply to the run. */
const char *result_cell(const result_t *result, const char *column);
void result_set_cell(result_t *result, const char *column, const char *text);

const metric_t *result_metric(const result_t *result, const char *name);
void result_add_metric(result_t *result, const char *name, double value, const char *unit);

/* Those that Orrery itself reports: time, compute, messages, bytes and the counts of algorithms. */
bool metric_is_standard(const char *name);

/* The metrics of interest in these runs: the programs' own, or else `time`. */
GPtrArray *results_headline_metrics(const GPtrArray *results);

/* So for rates and availability. */
bool metric_rises_with_gain(const metric_t *metric);

/* By how many percent of `base` it is better than that. */
double metric_gain(const metric_t *metric, const metric_t *base);

const char *metric_format(const metric_t *metric);

/* Like units_format(), but sizes either side of a threshold never round to the same text. */
const char *study_format_quantity(quantity_t quantity);

/* A cell for people: "1 KiB" for "1024". */
const char *study_format_cell(const study_t *study, const result_t *result, const char *column);

/* "t3e, ranks = 16", for those columns. */
const char *study_label(const study_t *study, const result_t *result, const GPtrArray *columns);

#endif
