/* What a fit comes to, once its runs have results. */
#pragma once

#include "reports/fit/fit.h"

typedef struct fitted {
    const subject_t *subject;
    const char *metric;
    sample_t *samples; /* one for each point; the time is NaN where it is left out */
    guint used;
    const char *left_out; /* which runs are, in words; NULL if none is */
    const char *refusal;  /* NULL if there is a model */
    model_t model;
} fitted_t;

/* From the least promising to the most. */
typedef enum outcome {
    OUTCOME_UNTRIED,      /* a part was refused, or has no runs about that n and p */
    OUTCOME_SLOWER,       /* by the models */
    OUTCOME_WITHIN_ERROR, /* quicker by the models, but not by more than they may be wrong */
    OUTCOME_CONTRADICTED, /* clearly quicker by the models, but not by the runs */
    OUTCOME_QUICKER
} outcome_t;

/* A composition against its primitive, at one of the primitive's points. */
typedef struct duel {
    outcome_t outcome;
    double fitted_saving, measured_saving; /* shares of the primitive's time */
} duel_t;

typedef struct estimate {
    const script_t *script;
    const char *refusal; /* NULL if there is a time */
    interval_t time;
    const char *metric; /* what the emulated time is */
    double emulated;    /* NaN if the run has none */
    GPtrArray *doubts;  /* about calls that lie where their models have no runs */
} estimate_t;

typedef struct findings {
    const fit_t *fit;
    GPtrArray *models; /* of fitted_t, one for each subject */
    GPtrArray *duels;  /* for each composition, an array with one for each point */
    GPtrArray *estimates;
} findings_t;

/* `stand_ins`, unless NULL, maps runs to others whose results to read for them. */
findings_t *findings_make(const fit_t *fit, GHashTable *stand_ins);

/* Refusals, and runs that were left out. */
void findings_note(const findings_t *findings, GPtrArray *notes);

/* NaN if the run has no such metric, or it is not a time. */
double findings_time_of(const result_t *run, const char *metric);

/* compositions.c */
duel_t *composition_judge(const findings_t *findings, const composition_t *composition);
bool composition_was_tried(const composition_t *composition, const duel_t *duels);

/* estimates.c. The emulated time is `run`'s `metric`, or its usual one if that is NULL. */
estimate_t *estimate_make(const findings_t *findings, const script_t *script, const yaml_t *metric,
                          const result_t *run);

/* The sum of the calls' fitted times. Their errors add within a model, since they are the same
 * error, and in quadrature between models. */
interval_t script_predict(const findings_t *findings, const script_t *script);
