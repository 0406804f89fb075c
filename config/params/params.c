#include "config/params/params.h"

#include "support/arena.h"
#include "support/list.h"

#include <math.h>
#include <string.h>

#define DELAY SETTING_OF(TIME, 0, 1e3)
#define LIMIT SETTING_OF(BANDWIDTH, 1, INFINITY)
#define SHAPE SETTING_SHAPE, DIMENSION_NONE, 0, 0, NULL

const param_t param_table[PARAM_COUNT] = {
#define PARAM(identifier, name, form, initial, traits, help) {{name, form, initial, help}, traits},
#include "config/params/params.def"
#undef PARAM
};

param_traits_t params_marks;

GPtrArray *param_names(void)
{
    static GPtrArray *names;
    if (names == NULL) {
        names = arena_list();
        for (param_id_t id = 0; id < PARAM_COUNT; id++) {
            list_add(names, param_table[id].setting.name);
        }
    }
    return names;
}

bool param_find(const char *name, param_id_t *id, GError **error)
{
    int position = names_find(param_names(), name);
    if (position < 0) {
        return FAIL(error, "unknown parameter '%s'; %s ('orrery list parameters' shows them all)",
                    name, names_suggest(param_names(), name));
    }
    *id = (param_id_t)position;
    return true;
}

bool param_change_parse(const char *name, const char *text, place_t place, param_change_t *change,
                        GError **error)
{
    param_change_t parsed = {.place = place};
    if (!param_find(name, &parsed.id, error)) {
        return FAIL_WITHIN(error, place, NULL);
    }
    if (!setting_parse(&param_table[parsed.id].setting, text, true, &parsed.value, error)) {
        return FAIL_WITHIN(error, place, name);
    }
    *change = parsed;
    return true;
}

bool param_is_metric_of_every_run(const char *name)
{
    static const char *const names[] = {"time", "compute", "messages", "bytes", NULL};
    return g_strv_contains(names, name);
}

const char *param_algorithm_metric(param_id_t id, int choice)
{
    const setting_t *setting = &param_table[id].setting;
    return arena_printf(ALGORITHM_METRIC_PREFIX "%s.%s", strchr(setting->name, '.') + 1,
                        setting_format(setting, choice));
}

void params_set_defaults(params_t *params)
{
    for (param_id_t id = 0; id < PARAM_COUNT; id++) {
        const setting_t *setting = &param_table[id].setting;
        setting_value_t value = {0};
        if (setting->initial != NULL &&
            !setting_parse(setting, setting->initial, false, &value, NULL)) {
            g_error("the default of %s is not valid", setting->name);
        }
        params->values[id] = value.number;
    }
}

/* The first that applies is given. */
static const struct {
    param_traits_t need;
    const char *reason;
} reasons[] = {
    {NEEDS_SMPI, "only the smpi stack uses it"},
    {NEEDS_PVM, "only the pvm stack uses it"},
    {NEEDS_PVM_XDR, "no number was packed in PVM's default encoding"},
    {NEEDS_PVM_SPAWN, "no task was spawned"},
    {NEEDS_PVM_POLL, "no task probed, and no receive came back empty"},
    {NEEDS_CAPE, "only the cape stacks use it"},
    {NEEDS_APLIB, "only the aplib stack uses it"},
    {NEEDS_APLIB_OVERFLOW, "no cell's ring was full"},
    {NEEDS_APLIB_POLL, "no ap_poll or ap_test came back empty"},
    {NEEDS_ADLIB, "the program made no Adlib schedule"},
    {NEEDS_ADLIB_NATIVE, "adlib.runtime is not native"},
    {NEEDS_ADLIB_JAVA, "adlib.runtime is not java"},
    {NEEDS_ADLIB_REQUEST, "no element was gathered or scattered"},
    {NEEDS_ADLIB_ELEMENT, "Adlib packed and combined no element"},
    {NEEDS_MESSAGES, "no message was sent"},
    {NEEDS_CAPE_ALL_MERGE, "only a parallel region on cape-tickpt uses it"},
    {NEEDS_CAPE_MASTER, "only a parallel region on cape-full or cape-dickpt uses it"},
    {NEEDS_CAPE_TRACKING, "only cape-dickpt and cape-tickpt use it"},
    {NEEDS_NETWORK, "no message left its node"},
    {NEEDS_NIC_CALL, "no message left its node"},
    {NEEDS_UPLINK, "no message crossed an uplink"},
    {NEEDS_SLOWING, "neither slow.cpu nor slow.link slows anything"},
    {NEEDS_SLOW_LINK, "no message crossed a link that slow.link slows"},
    {NEEDS_LOADABLE_LINK, "no message crossed a link of those that background.links names"},
    {NEEDS_BACKGROUND, "no message crossed a link with a background.load"},
    {NEEDS_NOISE, "noise.duration is 0"},
    {NEEDS_SEND_QUEUE, "mpi-offload has offload.commands in its place"},
    {NEEDS_NODE, "no message stayed within a node"},
    {NEEDS_NODE_DMA, "no long message stayed within a node on mpi-host or mpi-offload"},
    {NEEDS_OTHER_SOCKET, "no message went from one socket to another"},
    {NEEDS_BRUCK, "no all-to-all used Bruck's algorithm"},
    {NEEDS_MPI_HOST, "only mpi-host uses it"},
    {NEEDS_MPI, "no MPI message was sent"},
    {NEEDS_DMA, "no message between nodes was long enough for a DMA"},
    {NEEDS_MPI_DMA, "no long message left its node on mpi-host or mpi-offload"},
    {NEEDS_REMOTE_MEMORY, "mpi-host uses it only with a nic.fetch_time"},
    {NEEDS_FENCE, "no puts were ordered by a fence"},
    {NEEDS_BARRIER_FOR_SWITCHES, "no barrier was of a kind that the switches can serve"},
    {NEEDS_BROADCAST_FOR_SWITCHES, "the program makes no SHMEM broadcast"},
    {NEEDS_HARDWARE_BARRIER, "no barrier used the hardware"},
    {NEEDS_SLOTS, "only mpi-shmem and mpi-t3d use it"},
    {NEEDS_MPI_SHMEM, "only mpi-shmem uses it"},
    {NEEDS_OFFLOAD, "only mpi-offload uses it"},
    {NEEDS_NIC_PROCESSOR, "only mpi-offload uses it, with offload.processor at nic"},
    {NEEDS_NIC_WALK, "no NIC processor passed over a queue entry"},
    {NEEDS_SPILL, "no queue entry spilled from offload.memory"},
    {NEEDS_HOST_PROGRESS, "only mpi-offload uses it, with independent progress on the host"},
    {NEEDS_INTERRUPT, "no rank was interrupted"},
    {NEEDS_THREAD, "no rank had a progress thread"},
    {NEEDS_WORMHOLE, "network.model is not wormhole"},
    {NEEDS_COMPUTE, "no computation was charged"},
    {NEEDS_DECLARED_BYTES, "no computation declared its bytes"},
    {NEEDS_MEASURED, "no computation was measured"},
    {NEEDS_QUEUE_WALK, "no host passed over a queue entry"},
    {NEEDS_POLL, "no test or probe came back empty"},
    {NEEDS_SEED, "nothing in the run is random"},
};

const char *param_why_unused(param_id_t id, param_traits_t marks)
{
    param_traits_t traits = param_table[id].traits;
    if ((marks & NEEDS_SMPI) != 0 && (traits & ON_SMPI) == 0) {
        return "the smpi stack does not model it";
    }
    for (size_t i = 0; i < G_N_ELEMENTS(reasons); i++) {
        if ((traits & reasons[i].need & ~marks) != 0) {
            return reasons[i].reason;
        }
    }
    return NULL;
}
