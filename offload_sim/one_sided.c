/* One-sided orders, which the target's processor serves. They name an address, so nothing is
 * matched, and data needs no invitation:
 *
 *   origin's processor                target's processor
 *     order                  ------>  locks, applies
 *     data, by DMA if long   ------>
 *                            <------  acknowledgement of that DMA
 *                            <------  reply, by DMA if long
 *
 * Long is over nic.inline_limit. With P(n) the NIC's time for a packet, a reply to a short order
 * comes after mpi.send_overhead, a command, P(data), offload.packet_time, P(result) and a
 * completion. The processor gathers, scatters and combines data at node.copy_bandwidth. */
#include "offload_sim/one_sided.h"

#include "models/libraries/mpi/rma/window.h"
#include "offload_sim/completion.h"
#include "offload_sim/dma.h"
#include "offload_sim/processor.h"

/* An order, from its command until it has been served and its reply has landed. */
typedef struct mission {
    errand_t errand;
    work_item_t work, landing;
    fetch_t dma;
    int origin, target; /* in the job */

    /* The origin's, which last until they are done. */
    device_request_t *data_send, *reply; /* NULL if they are not awaited */
    const char *data;
    char *result;
    char carried[];
} mission_t;

static const params_t *job_params;

static bool is_long(size_t bytes)
{
    return (double)bytes > param_read(job_params, PARAM_NIC_INLINE_LIMIT);
}

static void on_result_landed(fetch_t *dma)
{
    g_autofree mission_t *mission = CONTAINER_OF(dma, mission_t, dma);
    port_deliver_at(mission->origin,
                    completion_new(mission->target, (completion_t){.request = mission->reply}),
                    events_now, false);
}

static void answer(const mission_t *mission, device_request_t *request, size_t bytes)
{
    port_message_t *packet = completion_new(mission->target, (completion_t){.request = request});
    packet->length = bytes;
    processor_send(mission->origin, packet);
}

/* The origin leaves its buffers alone until it is answered, so they need no copies. */
static void serve(errand_t *errand)
{
    mission_t *mission = CONTAINER_OF(errand, mission_t, errand);
    const order_t *order = &errand->order;
    if (order_moves_data(order)) {
        size_t bytes = order_scattered_bytes(order) + order_combined_bytes(order);
        processor_spend(
            bytes > 0 ? (double)bytes / param_read(job_params, PARAM_NODE_COPY_BANDWIDTH) : 0);
        order_apply(errand, mission->data, mission->result);
    }
    if (mission->data_send != NULL) {
        answer(mission, mission->data_send, 0);
    }
    if (is_long(order->result_bytes)) {
        mission->dma = (fetch_t){.source = mission->target,
                                 .target = mission->origin,
                                 .bytes = order->result_bytes,
                                 .landed = on_result_landed};
        dma_push(&mission->dma);
        return;
    }
    if (order->wants_reply) {
        answer(mission, mission->reply, order->result_bytes);
    } else if (order->kind == ORDER_COMPLETE) {
        processor_notify(completion_new(mission->origin, (completion_t){0}));
    }
    g_free(mission);
}

static void run_order(work_item_t *work)
{
    target_accept(&CONTAINER_OF(work, mission_t, work)->errand);
}

static void run_landing(work_item_t *work)
{
    errand_t *errand = &CONTAINER_OF(work, mission_t, landing)->errand;
    errand->awaits_data = false;
    target_resume(errand->window, errand->origin);
}

static void on_data_landed(fetch_t *dma)
{
    mission_t *mission = CONTAINER_OF(dma, mission_t, dma);
    mission->landing =
        (work_item_t){.run = run_landing, .rank = mission->target, .peer = mission->origin};
    processor_arrival(&mission->landing);
}

static void run_command(work_item_t *work)
{
    mission_t *mission = CONTAINER_OF(work, mission_t, work);
    port_message_t *packet = processor_packet(work, run_order);
    packet->length = mission->errand.awaits_data ? 0 : mission->errand.order.data_bytes;
    processor_send(mission->target, packet);
    if (mission->errand.awaits_data) {
        mission->dma = (fetch_t){.source = mission->origin,
                                 .target = mission->target,
                                 .bytes = mission->errand.order.data_bytes,
                                 .landed = on_data_landed};
        dma_push(&mission->dma);
    }
}

static device_request_t *awaited(device_request_t *request)
{
    request->is_done = false;
    request->completions_due = 1;
    return request;
}

static void send_order(window_t *window, operation_t *operation)
{
    const order_t *order = &operation->order;
    int target = window_world_rank(window, operation->target);
    bool is_carried = !is_long(order->data_bytes);
    mission_t *mission = g_malloc(sizeof *mission + (is_carried ? order->data_bytes : 0));
    *mission = (mission_t){.errand = errand_of(window, operation),
                           .work = {.run = run_command, .peer = target},
                           .origin = rank_self(),
                           .target = target,
                           .data_send = is_carried ? NULL : awaited(&operation->data_send),
                           .reply = order->wants_reply ? awaited(&operation->reply) : NULL,
                           .data = is_carried ? mission->carried : operation->data.bytes,
                           .result = operation->result.bytes};
    mission->errand.awaits_data = !is_carried;
    transfer_count(target, order->data_bytes + order->result_bytes);
    dma_prepare(target, MAX(order->data_bytes, order->result_bytes));
    if (is_carried) {
        port_copy(target, mission->carried, operation->data.bytes, order->data_bytes);
    }
    processor_command(&mission->work, false);
}

void one_sided_open(const params_t *params)
{
    static const carrier_t carrier = {send_order, serve, NULL, NULL};
    job_params = params;
    windows_use_carrier(&carrier);
}
