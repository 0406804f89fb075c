/* mpi-host: the host matches messages, and only while it is inside an MPI call.
 *
 *   eager, up to mpi.eager_limit     rendezvous, for larger and synchronous sends
 *     copy in                          OFFER  ------>  match
 *     EAGER  ------>  match                  <------  ACCEPT, with the buffer's address
 *                     copy out         DMA    ------>  straight into the buffer
 *
 * With P(n) the NIC's time for a packet, D(n) for a DMA, and o both MPI overheads:
 *   eager:       o + P(n) + 2 n / node.copy_bandwidth, and one more copy if it came unexpected
 *   rendezvous:  o + 2 P(0) + D(n), and each leg waits until its rank is in an MPI call
 * Each queue entry that a search passes over costs mpi.match_time. */
#include "models/mpi/host/host.h"

#include "models/nic/nic.h"

#include <string.h>

typedef enum packet_kind {
    PACKET_EAGER,
    PACKET_OFFER,
    PACKET_ACCEPT,
    PACKET_WITHDRAW, /* a send is being cancelled */
    PACKET_WITHDRAWN,
    PACKET_TOO_LATE
} packet_kind_t;

typedef struct header {
    packet_kind_t kind;
    envelope_t envelope;
    size_t bytes;
    uint64_t serial; /* of the send, at its source */
    device_request_t *send, *receive;
    void *destination;
} header_t;

_Static_assert(sizeof(header_t) <= NIC_HEADER_BYTES, "the header must fit in a NIC message");

typedef struct host {
    device_request_t *posted, **posted_end;
    nic_message_t *unexpected, **unexpected_end;
    uint64_t sends;
    double eager_limit, send_overhead, receive_overhead, match_time;
} host_t;

static header_t *header_of(nic_message_t *message)
{
    return (header_t *)(void *)message->header;
}

static void *host_open(const params_t *params)
{
    host_t *host = g_new0(host_t, 1);
    host->posted_end = &host->posted;
    host->unexpected_end = &host->unexpected;
    host->eager_limit = params->values[PARAM_MPI_EAGER_LIMIT];
    host->send_overhead = params->values[PARAM_MPI_SEND_OVERHEAD];
    host->receive_overhead = params->values[PARAM_MPI_RECV_OVERHEAD];
    host->match_time = params->values[PARAM_MPI_MATCH_TIME];
    return host;
}

static void pass_over_entry(const host_t *host)
{
    params_mark(NEEDS_QUEUE_WALK);
    process_advance(host->match_time);
}

static nic_message_t *unlink_unexpected(host_t *host, nic_message_t **link)
{
    nic_message_t *message = *link;
    *link = message->next;
    host->unexpected_end = *link == NULL ? link : host->unexpected_end;
    return message;
}

static device_request_t *unlink_posted(host_t *host, device_request_t **link)
{
    device_request_t *request = *link;
    *link = request->next;
    host->posted_end = *link == NULL ? link : host->posted_end;
    return request;
}

/* These return the link to the first match, or the empty link at the end. */
static nic_message_t **search_unexpected(host_t *host, const envelope_t *wanted)
{
    nic_message_t **link = &host->unexpected;
    for (; *link && !envelope_matches(wanted, &header_of(*link)->envelope); link = &(*link)->next) {
        pass_over_entry(host);
    }
    return link;
}

static device_request_t **search_posted(host_t *host, const envelope_t *arrived)
{
    device_request_t **link = &host->posted;
    for (; *link && !envelope_matches(&(*link)->envelope, arrived); link = &(*link)->next) {
        pass_over_entry(host);
    }
    return link;
}

static void copy_payload(void *to, const void *from, size_t bytes)
{
    if (bytes > 0) {
        memcpy(to, from, bytes);
        nic_charge_copy(bytes);
    }
}

static void host_send(void *state, device_request_t *request)
{
    host_t *host = state;
    bool is_eager = (double)request->capacity <= host->eager_limit && !request->is_synchronous;
    nic_message_t *message = nic_message_new(is_eager ? request->capacity : 0);
    request->serial = ++host->sends;
    *header_of(message) = (header_t){.kind = is_eager ? PACKET_EAGER : PACKET_OFFER,
                                     .envelope = request->envelope,
                                     .bytes = request->capacity,
                                     .serial = request->serial,
                                     .send = request};
    process_advance(host->send_overhead);
    copy_payload(message->payload, request->data, message->length);
    nic_send(request->target, message);
    request->is_done = is_eager;
}

static void accept_message(const host_t *host, device_request_t *request, nic_message_t *message)
{
    header_t *header = header_of(message);
    request->envelope = header->envelope;
    request->bytes = header->bytes;
    header->bytes = MIN(header->bytes, request->capacity);
    process_advance(host->receive_overhead);
    if (header->kind == PACKET_EAGER) {
        copy_payload(request->data, message->payload, header->bytes);
        request->is_done = true;
        nic_message_free(message);
    } else {
        header->kind = PACKET_ACCEPT;
        header->receive = request;
        header->destination = request->data;
        nic_send(message->source, message);
    }
}

static void host_receive(void *state, device_request_t *request)
{
    host_t *host = state;
    if (request->claimed != NULL) {
        accept_message(host, request, request->claimed);
        return;
    }
    nic_message_t **link = search_unexpected(host, &request->envelope);
    if (*link != NULL) {
        accept_message(host, request, unlink_unexpected(host, link));
    } else {
        request->next = NULL;
        *host->posted_end = request;
        host->posted_end = &request->next;
    }
}

static bool host_probe(void *state, device_request_t *request, bool claim)
{
    nic_message_t **link = search_unexpected(state, &request->envelope);
    if (*link == NULL) {
        return false;
    }
    request->envelope = header_of(*link)->envelope;
    request->bytes = header_of(*link)->bytes;
    request->claimed = claim ? unlink_unexpected(state, link) : NULL;
    return true;
}

static void host_cancel(void *state, device_request_t *request, bool is_send)
{
    host_t *host = state;
    if (!is_send) {
        device_request_t **link = &host->posted;
        while (*link != NULL && *link != request) {
            link = &(*link)->next;
        }
        if (*link != NULL) {
            unlink_posted(host, link);
            request->is_done = request->is_cancelled = true;
        }
        return;
    }
    /* An eager send is reopened until its target answers. An offer that has matched ends by its
     * DMA, and needs no answer. */
    bool was_eager = (double)request->capacity <= host->eager_limit && !request->is_synchronous;
    if (was_eager == request->is_done && request->serial != 0) {
        nic_message_t *message = nic_message_new(0);
        *header_of(message) = (header_t){
            .kind = PACKET_WITHDRAW, .serial = request->serial, .send = was_eager ? request : NULL};
        request->is_done = false;
        request->serial = 0;
        nic_send(request->target, message);
    }
}

static void on_withdraw(host_t *host, nic_message_t *message)
{
    header_t *header = header_of(message);
    nic_message_t **link = &host->unexpected;
    while (*link &&
           ((*link)->source != message->source || header_of(*link)->serial != header->serial)) {
        link = &(*link)->next;
    }
    header->kind = *link != NULL ? PACKET_WITHDRAWN : PACKET_TOO_LATE;
    if (*link != NULL) {
        header->send = header_of(*link)->send;
        nic_message_free(unlink_unexpected(host, link));
    }
    if (header->send != NULL) {
        nic_send(message->source, message);
    } else {
        nic_message_free(message);
    }
}

static void on_message(host_t *host, nic_message_t *message)
{
    device_request_t **link = search_posted(host, &header_of(message)->envelope);
    if (*link != NULL) {
        accept_message(host, unlink_posted(host, link), message);
        return;
    }
    nic_charge_copy(message->length); /* out of the NIC's receive buffers */
    message->next = NULL;
    *host->unexpected_end = message;
    host->unexpected_end = &message->next;
}

static bool host_progress(void *state, bool wait)
{
    nic_message_t *message = nic_receive(wait);
    if (message == NULL) {
        return false;
    }
    const header_t *header = header_of(message);
    if (message->kind != NIC_PACKET) {
        (message->kind == NIC_DMA_LANDED ? header->receive : header->send)->is_done = true;
        nic_message_free(message);
    } else if (header->kind == PACKET_EAGER || header->kind == PACKET_OFFER) {
        on_message(state, message);
    } else if (header->kind == PACKET_ACCEPT) {
        nic_dma(message->source, message, header->destination, header->send->data, header->bytes);
    } else if (header->kind == PACKET_WITHDRAW) {
        on_withdraw(state, message);
    } else {
        header->send->is_cancelled = header->kind == PACKET_WITHDRAWN;
        header->send->is_done = true;
        nic_message_free(message);
    }
    return true;
}

const device_t mpi_host_device = {host_open,  host_send,   host_receive,
                                  host_probe, host_cancel, host_progress};
