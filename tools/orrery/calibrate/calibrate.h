/* A platform fitted to tables, and what there is to say about it. */
#pragma once

#include "config/platform/save.h"
#include "tools/orrery/calibrate/trial.h"
#include "tools/orrery/calibrate/unknowns.h"

typedef struct fitting {
    /* The caller fills in these. */
    const char *base_name, *stack;
    const platform_t *base;
    const yaml_t *given; /* the parameters that the user set */
    GPtrArray *tables;
    repeats_t repeats;
    bool measures_here;

    yaml_t *settings; /* the given ones and the fitted ones, as changes to the base */
    bool is_fixed[PARAM_COUNT], is_measured[PARAM_COUNT];
    calibration_t calibration;
    platform_words_t words;
    const char *anchor_finding; /* or NULL */
} fitting_t;

/* Above this uncertainty, an unknown counts as not determined. */
#define MOST_UNCERTAINTY 0.25

/* Fits the tables that are to be fitted, if there are any. */
bool fitting_run(fitting_t *fitting, GError **error);

/* Makes a parameter one of the settings. */
void fitting_set(fitting_t *fitting, param_id_t id, double value, const char *origin);

/* The base with the settings, as the text of a platform file. NULL on error. */
const char *fitting_save(const fitting_t *fitting, GError **error);

/* here.c: sets the core, the caches and the memory to those of this machine. */
bool fitting_measure_here(fitting_t *fitting, GError **error);

/* anchor.c: sets cpu.speed so that the run, which is on the base with the settings, takes that
 * long.
 */
bool fitting_anchor(fitting_t *fitting, const run_t *run, double seconds, GError **error);

/* findings.c: adds the study's sections, once the trial has run. */
void fitting_describe(const fitting_t *fitting, const plan_t *trial);
