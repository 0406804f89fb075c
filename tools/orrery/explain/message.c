/* The stages of one message, found by experiment so that it works for any stack.
 *
 * A ping-pong's time is a sum of times, and of sizes over rates. Slowing one of these by a small
 * share adds that share of its stage. They are slowed one on top of another, so the stages sum to
 * the whole even where two are equally narrow. */
#include "config/catalog/twins.h"
#include "support/arena.h"
#include "support/list.h"
#include "tools/orrery/explain/explain.h"

#include <math.h>

#define PERTURBATION 1e-3

/* In the order in which a message meets them; the others follow. */
static const param_id_t route[] = {
    PARAM_MPI_SEND_OVERHEAD,      PARAM_MPI_REGISTER_TIME,  PARAM_NODE_COPY_BANDWIDTH,
    PARAM_NODE_QUEUE_BANDWIDTH,   PARAM_NIC_SEND_OVERHEAD,  PARAM_OFFLOAD_COMMAND_TIME,
    PARAM_NIC_MESSAGE_RATE,       PARAM_DMA_STARTUP,        PARAM_NIC_FETCH_TIME,
    PARAM_NIC_PIPELINE_BANDWIDTH, PARAM_BUS_LATENCY,        PARAM_NIC_LATENCY,
    PARAM_LINK_LATENCY,           PARAM_NET_ADDED_LATENCY,  PARAM_LINK_BANDWIDTH,
    PARAM_NIC_BANDWIDTH,          PARAM_BUS_BANDWIDTH,      PARAM_DMA_BANDWIDTH,
    PARAM_NODE_LATENCY,           PARAM_NODE_CACHE_LATENCY, PARAM_NODE_DOMAIN_LATENCY,
    PARAM_NODE_SOCKET_LATENCY,    PARAM_NODE_BANDWIDTH,     PARAM_CPU_MEMORY_BANDWIDTH,
    PARAM_OFFLOAD_PACKET_TIME,    PARAM_NIC_RECV_OVERHEAD,  PARAM_MPI_RECV_OVERHEAD};

static param_id_t nth_stage(guint position)
{
    for (param_id_t id = 0; position >= G_N_ELEMENTS(route); id++) {
        bool is_on_route = false;
        for (size_t i = 0; i < G_N_ELEMENTS(route); i++) {
            is_on_route = is_on_route || route[i] == id;
        }
        if (!is_on_route && position-- == G_N_ELEMENTS(route)) {
            return id;
        }
    }
    return route[position];
}

static bool is_a_cost(const run_t *run, param_id_t id)
{
    double value = run->machine.params.values[id];
    dimension_t dimension = param_table[id].setting.dimension;
    bool is_of_machine =
        (param_table[id].traits & OF_THE_RUN) == 0 || id == PARAM_NET_ADDED_LATENCY;
    return is_of_machine &&
           (dimension == DIMENSION_TIME || dimension == DIMENSION_BANDWIDTH ||
            dimension == DIMENSION_RATE) &&
           value > 0 && !isinf(value) && run->used.has[id];
}

/* Between rank 0 and the peer, without noise or background load. NULL if the stack has no
 * ping-pong.
 */
static run_t *make_pingpong(const run_t *from, const account_t *account)
{
    run_t *run = explain_copy(from);
    run->app = app_find("pingpong");
    run->program = NULL;
    run->parts = NULL;
    run->stack = run->mpi_stack;
    run->stdin_path = NULL;
    run->argv =
        NAMES(app_path(run->app, run->stack),
              arena_printf("--bytes=%.0f", MIN(0x1p30, account->message.bytes)),
              arena_printf("--peer=%d", account->message.peer), "--iterations=1", "--encoding=raw");
    return app_check_stack(run->app, run->stack, PLACE_NONE, NULL) &&
                   run_scale(run, PARAM_NOISE_DURATION, 0) &&
                   run_scale(run, PARAM_BACKGROUND_LOAD, 0)
               ? run
               : NULL;
}

void explain_message(const run_t *run, repeats_t *repeats, account_t *account)
{
    run_t *first = !isnan(account->message.bytes) ? make_pingpong(run, account) : NULL;
    double latency = first != NULL ? repeats_measure(repeats, first, "latency") : NAN;
    if (first == NULL || !(latency > 0)) {
        account->message = account_unknown.message;
        return;
    }
    GPtrArray *runs = arena_list();
    GPtrArray *names = arena_list();
    for (guint position = 0; position < PARAM_COUNT; position++) {
        param_id_t id = nth_stage(position);
        run_t *next = explain_copy(runs->len > 0 ? runs->pdata[runs->len - 1] : first);
        bool is_time = param_table[id].setting.dimension == DIMENSION_TIME;
        if (is_a_cost(first, id) &&
            run_scale(next, id, is_time ? 1 + PERTURBATION : 1 / (1 + PERTURBATION))) {
            list_add(runs, next);
            list_add(names, param_table[id].setting.name);
        }
    }
    repeats_run(repeats, runs);
    account->message.stages = arena_list();
    double before = latency;
    for (guint i = 0; i < runs->len && result_is_ok(((run_t *)runs->pdata[i])->result); i++) {
        double after = run_value(runs->pdata[i], "latency");
        list_add(account->message.stages,
                 ARENA_MAKE(timed_t, names->pdata[i], NULL, (after - before) / PERTURBATION));
        before = after;
    }
    account->message.latency = latency;
    account->message.is_local = !first->used.has[PARAM_LINK_LATENCY];
}
