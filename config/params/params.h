/* The parameters of a run, as declared in params.def. */
#ifndef ORRERY_PARAMS_PARAMS_H
#define ORRERY_PARAMS_PARAMS_H

#include "config/params/setting.h"

#include <stdint.h>

typedef enum param_id {
#define PARAM(identifier, ...) PARAM_##identifier,
#include "config/params/params.def"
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
    PLACEMENT_SPREAD,
    PLACEMENT_RANDOM
} placement_t;

typedef enum node_traffic {
    NODE_TRAFFIC_MESSAGES,
    NODE_TRAFFIC_COPIES
} node_traffic_t;

typedef enum mpi_tuning {
    TUNING_CLASSIC,
    TUNING_MANY_CORE
} mpi_tuning_t;

typedef enum background_links {
    BACKGROUND_ALL,
    BACKGROUND_INNER
} background_links_t;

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

typedef enum nic_ordering {
    NIC_IN_ORDER,
    NIC_ANY_ORDER
} nic_ordering_t;

typedef enum offload_processor {
    OFFLOAD_TO_NIC,
    OFFLOAD_TO_HOST
} offload_processor_t;

typedef enum offload_progress {
    PROGRESS_INDEPENDENT,
    PROGRESS_IN_CALLS
} offload_progress_t;

typedef enum host_progress {
    HOST_PROGRESS_INTERRUPT,
    HOST_PROGRESS_THREAD
} host_progress_t;

typedef enum all_merge {
    ALL_MERGE_AUTO,
    ALL_MERGE_DOUBLING,
    ALL_MERGE_RING
} all_merge_t;

typedef enum master_broadcast {
    BROADCAST_BY_MPI,
    BROADCAST_IN_TURN
} master_broadcast_t;

typedef enum on_conflict {
    CONFLICTS_REPORT,
    CONFLICTS_FAIL
} on_conflict_t;

typedef enum adlib_runtime {
    ADLIB_RUNTIME_NATIVE,
    ADLIB_RUNTIME_JAVA
} adlib_runtime_t;

/* A set of the traits below. */
typedef uint64_t param_traits_t;
#define TRAIT(bit) ((param_traits_t)1 << (bit))

/* What must happen in a run for the parameter to matter. Models report these through
 * params_mark(), so that a setting without effect can be pointed out. */
#define NEEDS_SMPI TRAIT(0)
#define NEEDS_MESSAGES TRAIT(1)
#define NEEDS_NETWORK TRAIT(2)
#define NEEDS_NODE TRAIT(3)
#define NEEDS_DMA TRAIT(4)
#define NEEDS_WORMHOLE TRAIT(5)
#define NEEDS_COMPUTE TRAIT(6)
#define NEEDS_MEASURED TRAIT(7)
#define NEEDS_QUEUE_WALK TRAIT(8)
#define NEEDS_POLL TRAIT(9)
#define NEEDS_SEED TRAIT(10)
#define NEEDS_DECLARED_BYTES TRAIT(11)
#define NEEDS_MPI TRAIT(12)
#define NEEDS_MPI_DMA TRAIT(13)
#define NEEDS_REMOTE_MEMORY TRAIT(14)
#define NEEDS_FENCE TRAIT(15)
#define NEEDS_BARRIER_FOR_SWITCHES TRAIT(16)
#define NEEDS_HARDWARE_BARRIER TRAIT(17)
#define NEEDS_SLOTS TRAIT(18)
#define NEEDS_MPI_SHMEM TRAIT(19)
#define NEEDS_OFFLOAD TRAIT(20)
#define NEEDS_NIC_PROCESSOR TRAIT(21)
#define NEEDS_NIC_WALK TRAIT(22)
#define NEEDS_SPILL TRAIT(23)
#define NEEDS_HOST_PROGRESS TRAIT(24)
#define NEEDS_INTERRUPT TRAIT(25)
#define NEEDS_THREAD TRAIT(26)
#define NEEDS_BROADCAST_FOR_SWITCHES TRAIT(27)
#define NEEDS_NIC_CALL TRAIT(28)
#define NEEDS_SEND_QUEUE TRAIT(29)

#define NEEDS_PVM TRAIT(30)
#define NEEDS_PVM_XDR TRAIT(31)
#define NEEDS_PVM_SPAWN TRAIT(32)
#define NEEDS_PVM_POLL TRAIT(33)

#define NEEDS_APLIB TRAIT(34)
#define NEEDS_APLIB_OVERFLOW TRAIT(35)
#define NEEDS_APLIB_POLL TRAIT(36)

#define NEEDS_CAPE TRAIT(37)
#define NEEDS_CAPE_ALL_MERGE TRAIT(38)
#define NEEDS_CAPE_MASTER TRAIT(39)
#define NEEDS_CAPE_TRACKING TRAIT(40)

#define NEEDS_ADLIB TRAIT(41)
#define NEEDS_ADLIB_NATIVE TRAIT(42)
#define NEEDS_ADLIB_JAVA TRAIT(43)
#define NEEDS_ADLIB_REQUEST TRAIT(44)
#define NEEDS_ADLIB_ELEMENT TRAIT(45)

#define NEEDS_UPLINK TRAIT(46)
#define NEEDS_NODE_DMA TRAIT(47)
#define NEEDS_MPI_HOST TRAIT(48)
#define NEEDS_SLOWING TRAIT(49)
#define NEEDS_SLOW_LINK TRAIT(50)
#define NEEDS_LOADABLE_LINK TRAIT(51)
#define NEEDS_BACKGROUND TRAIT(52)
#define NEEDS_NOISE TRAIT(53)
#define NEEDS_OTHER_SOCKET TRAIT(54)
#define NEEDS_BRUCK TRAIT(55)

#define ON_SMPI TRAIT(59)         /* the smpi stack honours it too */
#define PICKS_ALGORITHM TRAIT(60) /* named "mpi." and then its collective */
#define OF_THE_RUN TRAIT(61)      /* a choice about the run, not a fact about the machine */

typedef struct param {
    setting_t setting;
    param_traits_t traits;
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

/* Whether every run has a metric of that name, which a program then cannot take. */
bool param_is_metric_of_every_run(const char *name);

/* Of the parameters that a user's own device declares. */
#define PLUGIN_PREFIX "device."

/* Of the metrics that a stack gives about itself, as "stack.memory". */
#define STACK_METRIC_PREFIX "stack."

void params_set_defaults(params_t *params);

/* What the models saw happen in this process, as NEEDS_ bits. */
extern param_traits_t params_marks;

static inline void params_mark(param_traits_t needs)
{
    params_marks |= needs;
}

/* Why the parameter cannot have mattered in a run with these marks; NULL if it may have. */
const char *param_why_unused(param_id_t id, param_traits_t marks);

#endif
