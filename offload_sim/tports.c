/* In the manner of Quadrics' Tports. The receiver's processor matches each envelope as it arrives:
 *
 *   carried, up to offload.payload   envelope and data  ------>  into the buffer, or NIC memory
 *   fetched, for the rest            envelope           ------>  match
 *                                                       <------  fetch (dma.c)
 *
 * An unexpected message up to mpi.eager_limit is fetched at once, into a system buffer, so that its
 * send ends. A longer or synchronous one waits for its receive.
 *
 * With P(n) the NIC's time for a packet, c the processors' time for the command and the envelope,
 * and a posted receive:
 *   carried:  mpi.send_overhead + c + P(n); dma.startup more above nic.inline_limit, else a copy
 *   fetched:  mpi.send_overhead + c + P(0) + a get of n bytes with no CPU overheads */
#include "offload_sim/tports.h"

#include "models/hardware/node/blank.h"
#include "offload_sim/completion.h"
#include "offload_sim/dma.h"
#include "offload_sim/nic_memory.h"
#include "offload_sim/processor.h"

typedef enum data_place {
    DATA_CARRIED,
    DATA_AT_SENDER,
    DATA_BEING_STAGED,
    DATA_STAGED
} data_place_t;

/* A message, from its send command until it has been received. */
typedef struct parcel {
    match_entry_t entry;
    work_t work;
    fetch_t fetch;
    data_place_t data;
    bool is_eager, is_inline, is_withdrawn;
    device_request_t *receive;
    unsigned char carried[];
} parcel_t;

/* Any other command. */
typedef struct order {
    work_t work;
    device_request_t *request;
    uint64_t serial; /* of a send that is being withdrawn */
    int source;
    bool claims, has_succeeded;
} order_t;

typedef struct port {
    match_queue_t posted, unexpected;
    bool has_probed_in_vain;
} port_t;

static const double *values;
static port_t *ports;

void tports_open(const params_t *params)
{
    if (ports == NULL) {
        values = params->values;
        ports = g_new0(port_t, (size_t)job_size());
    }
}

static work_t **work_of(nic_message_t *message)
{
    return (work_t **)(void *)message->header;
}

static void on_packet(nic_message_t *message)
{
    work_t *work = *work_of(message);
    work->rank = message->target;
    work->peer = message->source;
    nic_message_free(message);
    processor_arrival(work);
}

/* A packet that has its target's processor go on with the work. */
static nic_message_t *packet_for(work_t *work, void (*run)(work_t *work))
{
    static const nic_handlers_t handlers = {on_packet, NULL};
    nic_message_t *packet = nic_message_new(0);
    packet->handlers = &handlers;
    work->run = run;
    *work_of(packet) = work;
    return packet;
}

static size_t carried_bytes(const parcel_t *parcel)
{
    return parcel->data == DATA_CARRIED ? parcel->entry.bytes : 0;
}

/* Ends the parcel's life, and returns the completion of its receive. */
static nic_message_t *conclude(parcel_t *parcel)
{
    completion_t completion = {.request = parcel->receive,
                               .staged = parcel->data == DATA_STAGED ? parcel->fetch.to : NULL};
    int source = parcel->fetch.source;
    g_free(parcel);
    return completion_new(source, completion);
}

static void discard(parcel_t *parcel)
{
    g_free(parcel->fetch.to);
    g_free(parcel);
}

static void on_fetched(fetch_t *fetch)
{
    parcel_t *parcel = CONTAINER_OF(fetch, parcel_t, fetch);
    int target = parcel->fetch.target;
    parcel->data = parcel->data == DATA_BEING_STAGED ? DATA_STAGED : parcel->data;
    if (parcel->is_withdrawn) {
        discard(parcel);
    } else if (parcel->receive != NULL) {
        nic_deliver_at(target, conclude(parcel), events_now, false);
    }
}

static void fetch_into(parcel_t *parcel, void *to, size_t bytes)
{
    parcel->fetch.to = to;
    parcel->fetch.bytes = bytes;
    parcel->fetch.landed = on_fetched;
    dma_fetch(&parcel->fetch);
}

static void deliver(parcel_t *parcel, device_request_t *receive)
{
    size_t bytes = match_accept(receive, &parcel->entry);
    parcel->receive = receive;
    if (parcel->data == DATA_AT_SENDER) {
        fetch_into(parcel, receive->data, bytes);
    } else if (parcel->data != DATA_BEING_STAGED) {
        payload_move(receive->data, parcel->carried, MIN(bytes, carried_bytes(parcel)));
        processor_notify(conclude(parcel));
    }
}

static void run_envelope(work_t *work)
{
    parcel_t *parcel = CONTAINER_OF(work, parcel_t, work);
    port_t *port = &ports[parcel->fetch.target];
    match_entry_t *posted =
        match_take(&port->posted, processor_search(&port->posted, &parcel->entry.envelope));
    if (posted != NULL) {
        nic_memory_give_back(parcel->fetch.target, posted, 0);
        deliver(parcel, CONTAINER_OF(posted, device_request_t, entry));
        return;
    }
    nic_memory_take(parcel->fetch.target, &parcel->entry, carried_bytes(parcel));
    match_append(&port->unexpected, &parcel->entry);
    if (parcel->data == DATA_AT_SENDER && parcel->is_eager) {
        parcel->data = DATA_BEING_STAGED;
        fetch_into(parcel, g_malloc(parcel->entry.bytes), parcel->entry.bytes);
    }
    if (port->has_probed_in_vain) {
        port->has_probed_in_vain = false;
        processor_notify(completion_new(work->peer, (completion_t){0}));
    }
}

static void on_read_from_host(nic_message_t *packet)
{
    parcel_t *parcel = CONTAINER_OF(*work_of(packet), parcel_t, work);
    payload_move(parcel->carried, parcel->fetch.send->data, parcel->entry.bytes);
    nic_deliver_at(packet->source,
                   completion_new(packet->target, (completion_t){.request = parcel->fetch.send}),
                   events_now, false);
}

static void run_send(work_t *work)
{
    static const nic_handlers_t reading_from_host = {on_packet, on_read_from_host};
    parcel_t *parcel = CONTAINER_OF(work, parcel_t, work);
    nic_message_t *packet = packet_for(work, run_envelope);
    packet->length = carried_bytes(parcel);
    if (parcel->data == DATA_CARRIED && !parcel->is_inline) {
        packet->handlers = &reading_from_host;
        packet->is_dma = true;
    }
    processor_send(parcel->fetch.target, packet);
}

bool tports_send(device_request_t *request)
{
    double bytes = (double)request->capacity;
    bool is_eager = bytes <= values[PARAM_MPI_EAGER_LIMIT] && !request->is_synchronous;
    bool is_carried = is_eager && bytes <= values[PARAM_OFFLOAD_PAYLOAD];
    bool is_inline = is_carried && bytes <= values[PARAM_NIC_INLINE_LIMIT];
    parcel_t *parcel = g_malloc(sizeof *parcel + (is_carried ? request->capacity : 0));
    *parcel =
        (parcel_t){.entry = match_describe(request),
                   .work = {.run = run_send, .peer = request->target},
                   .fetch = {.source = rank_self(), .target = request->target, .send = request},
                   .data = is_carried ? DATA_CARRIED : DATA_AT_SENDER,
                   .is_eager = is_eager,
                   .is_inline = is_inline};
    if (is_inline) {
        nic_copy_message(request->target, parcel->carried, request->data, request->capacity);
    }
    processor_command(&parcel->work, false);
    return !is_inline;
}

static void run_receive(work_t *work)
{
    g_autofree order_t *order = CONTAINER_OF(work, order_t, work);
    device_request_t *request = order->request;
    port_t *port = &ports[work->rank];
    match_entry_t *entry = request->claimed;
    if (entry == NULL) {
        entry =
            match_take(&port->unexpected, processor_search(&port->unexpected, &request->envelope));
    }
    if (entry != NULL) {
        parcel_t *parcel = CONTAINER_OF(entry, parcel_t, entry);
        nic_memory_give_back(work->rank, entry, carried_bytes(parcel));
        deliver(parcel, request);
    } else {
        nic_memory_take(work->rank, &request->entry, 0);
        match_append(&port->posted, &request->entry);
    }
}

static void issue(order_t order)
{
    order_t *lasting = g_memdup2(&order, sizeof order);
    processor_command(&lasting->work, false);
}

void tports_receive(device_request_t *request)
{
    match_describe(request);
    issue((order_t){.work = {.run = run_receive, .peer = request->target}, .request = request});
}

static void run_withdrawal(work_t *work)
{
    g_autofree order_t *order = CONTAINER_OF(work, order_t, work);
    match_entry_t *entry = match_withdraw(&ports[work->rank].unexpected, order->serial);
    completion_t verdict = {.request = order->request, .is_withdrawn = entry != NULL};
    if (entry != NULL) {
        parcel_t *parcel = CONTAINER_OF(entry, parcel_t, entry);
        nic_memory_give_back(work->rank, entry, carried_bytes(parcel));
        verdict.is_never_fetched = parcel->data == DATA_AT_SENDER;
        parcel->is_withdrawn = true;
        if (parcel->data != DATA_BEING_STAGED) {
            discard(parcel);
        }
    }
    processor_send(order->source, completion_new(work->rank, verdict));
}

static void run_withdraw(work_t *work)
{
    const order_t *order = CONTAINER_OF(work, order_t, work);
    processor_send(order->request->target, packet_for(work, run_withdrawal));
}

void tports_withdraw(device_request_t *send)
{
    issue((order_t){.work = {.run = run_withdraw, .peer = send->target},
                    .request = send,
                    .serial = send->entry.serial,
                    .source = rank_self()});
}

static void run_probe(work_t *work)
{
    order_t *order = CONTAINER_OF(work, order_t, work);
    port_t *port = &ports[work->rank];
    match_t match = processor_search(&port->unexpected, &order->request->envelope);
    order->has_succeeded =
        match_answer_probe(&port->unexpected, match, order->request, order->claims);
    port->has_probed_in_vain = !order->has_succeeded;
}

bool tports_probe(device_request_t *request, bool claim)
{
    order_t order = {
        .work = {.run = run_probe, .peer = request->target}, .request = request, .claims = claim};
    processor_command(&order.work, true);
    return order.has_succeeded;
}

static void run_unpost(work_t *work)
{
    order_t *order = CONTAINER_OF(work, order_t, work);
    match_entry_t *entry = match_withdraw(&ports[work->rank].posted, order->request->entry.serial);
    order->has_succeeded = entry != NULL;
    if (entry != NULL) {
        nic_memory_give_back(work->rank, entry, 0);
    }
}

bool tports_unpost(device_request_t *receive)
{
    order_t order = {.work = {.run = run_unpost, .peer = receive->target}, .request = receive};
    processor_command(&order.work, true);
    return order.has_succeeded;
}
