/* The parameters of a run, as declared in params.def. */
#ifndef ORRERY_PARAMS_PARAMS_H
#define ORRERY_PARAMS_PARAMS_H

#include "models/params/setting.h"

typedef enum param_id {
#define PARAM(identifier, ...) PARAM_##identifier,
#include "models/params/params.def"
#undef PARAM
    PARAM_COUNT
} param_id_t;

/* The words of the choice parameters, in the table's order. */
typedef enum topology_kind {
    TOPOLOGY_STAR,
    TOPOLOGY_TORUS,
    TOPOLOGY_FAT_TREE,
    TOPOLOGY_DRAGONFLY
} topology_kind_t;

typedef enum placement {
    PLACEMENT_BLOCK,
    PLACEMENT_CYCLIC,
    PLACEMENT_SPREAD
} placement_t;

typedef enum network_model {
    NETWORK_WORMHOLE,
    NETWORK_FLOW
} network_model_t;

typedef enum cpu_model {
    CPU_COUNTED,
    CPU_MEASURED,
    CPU_NONE
} cpu_model_t;

typedef enum smpi_factors {
    SMPI_FACTORS_NEUTRAL,
    SMPI_FACTORS_STOCK
} smpi_factors_t;

enum param_trait {
    /* What must happen in a run for the parameter to matter. Models report these through
     * params_mark(), so that a setting without effect can be pointed out. */
    NEEDS_SMPI = 1 << 0,
    NEEDS_MESSAGES = 1 << 1,
    NEEDS_NETWORK = 1 << 2,
    NEEDS_NODE = 1 << 3,
    NEEDS_DMA = 1 << 4,
    NEEDS_WORMHOLE = 1 << 5,
    NEEDS_COMPUTE = 1 << 6,
    NEEDS_MEASURED = 1 << 7,
    NEEDS_QUEUE_WALK = 1 << 8,
    NEEDS_POLL = 1 << 9,
    NEEDS_SEED = 1 << 10,
    NEEDS_DECLARED_BYTES = 1 << 11,

    SCALES_WITH_LATENCY = 1 << 16,
    SCALES_AGAINST_LATENCY = 1 << 17,
    SCALES_WITH_BANDWIDTH = 1 << 18,
    ON_SMPI = 1 << 19,         /* the smpi stack honours it too */
    PICKS_ALGORITHM = 1 << 20, /* named "mpi." and then its collective */
    OF_THE_RUN = 1 << 21       /* a choice about the run, not a fact about the machine */
};

typedef struct param {
    setting_t setting;
    unsigned traits;
} param_t;

extern const param_t param_table[PARAM_COUNT];

/* A value for every parameter, in base units. */
typedef struct params {
    double values[PARAM_COUNT];
} params_t;

/* One parameter as a scenario or --set changes it. */
typedef struct param_change {
    param_id_t id;
    setting_value_t value;
    place_t place;
} param_change_t;

GPtrArray *param_names(void);

/* The error suggests the nearest name. */
bool param_find(const char *name, param_id_t *id, GError **error);

bool param_change_parse(const char *name, const char *text, place_t place, param_change_t *change,
                        GError **error);

/* The metric that counts the calls in which that choice of algorithm ran: "calls.allreduce.ring".
 */
#define ALGORITHM_METRIC_PREFIX "calls."
const char *param_algorithm_metric(param_id_t id, int choice);

void params_set_defaults(params_t *params);

/* What the models saw happen in this process, as NEEDS_ bits. */
extern unsigned params_marks;

static inline void params_mark(unsigned needs)
{
    params_marks |= needs;
}

/* Why the parameter cannot have mattered in a run with these marks; NULL if it may have. */
const char *param_why_unused(param_id_t id, unsigned marks);

#endif
