/* From one choice of values to one run. */
#ifndef ORRERY_SCENARIO_RESOLVE_H
#define ORRERY_SCENARIO_RESOLVE_H

#include "runner/job/run.h"
#include "runner/scenario/scenario.h"

/* A binding with one of its values picked. */
typedef struct pick {
    binding_t *binding;
    guint index;
    bool is_used;      /* by this run */
    bool is_resolving; /* guards against a name that depends on itself */
    const char *text;  /* with its ${...} replaced, once this run has needed it */
} pick_t;

typedef struct choice {
    const block_t *block;
    pick_t *picks;
    guint count;
    /* Told the unit of each value that goes into the run's cells. */
    GHashTable *dimensions;
    int depth; /* of names that are being resolved */
} choice_t;

/* The run's result gets a cell for every value that it uses. NULL on error. */
run_t *resolve_run(choice_t *choice, GError **error);

#endif
