/*   put     data     ------>  lands         get     request  ------>  the NIC reads
 *                    <------  ack           atomic           <------  data
 *
 * With P(n) the NIC's time for a packet, and s = dma.startup if n is over nic.inline_limit:
 *   a put, until a waiting PE sees it:  P(n) + s
 *   a get or a fetching atomic:         P(0) + P(n) + s, less one send and one receive overhead
 *
 * A put that needs a DMA holds its PE until it has left, unless it has flags to say so instead. A
 * PE reaches its own memory in node.latency and the time of a copy. */
#include "models/libraries/shmem/remote_private.h"

#include "models/hardware/node/blank.h"
#include "models/hardware/node/node.h"

#include <string.h>

typedef struct pe {
    size_t puts, gets; /* under way */
    double acknowledged_at;
    bool put_holds_buffer, awaits_puts;
    bool got_from_afar;
    bool has_ended;
    int last_writer;
} pe_t;

typedef struct header {
    void (*land)(port_message_t *message);
    void *to;
    const void *from;
    size_t bytes;
    union {
        atomic_t atomic;
        remote_flags_t flags;
    };
} header_t;

_Static_assert(sizeof(header_t) <= PORT_HEADER_BYTES, "the header must fit in a NIC message");

const params_t *remote_params;
static pe_t *pes;

void remote_init(const params_t *params)
{
    remote_params = params;
    pes = g_new0(pe_t, (size_t)job_size());
}

static pe_t *self(void)
{
    return &pes[rank_self()];
}

void remote_end(void)
{
    self()->has_ended = true;
}

static header_t *header_of(port_message_t *message)
{
    return (header_t *)(void *)message->header;
}

static bool needs_dma(size_t bytes)
{
    return (double)bytes > param_read(remote_params, PARAM_NIC_INLINE_LIMIT);
}

static bool reaches_own_memory(int pe, size_t bytes)
{
    if (pe != rank_self()) {
        return false;
    }
    thread_advance(param_read(remote_params, PARAM_NODE_LATENCY));
    memory_charge_copy(bytes);
    thread_sync();
    self()->last_writer = pe;
    return true;
}

/* `writer` is the PE whose NIC set the write off. */
static void note_write(int pe, int writer)
{
    pes[pe].last_writer = writer;
    thread_wake(rank_thread(pe));
}

void remote_land(const port_message_t *message, int pe, void *to, const void *from)
{
    payload_move(to, from, message->length);
    note_write(pe, message->source);
}

/* Its acknowledgement needs no event: only the time at which it gets back matters. */
static void complete_put(port_message_t *message)
{
    pe_t *source = &pes[message->source];
    header_of(message)->land(message);
    source->acknowledged_at = MAX(source->acknowledged_at, events_now + message->ack_time);
    if (--source->puts == 0 && source->awaits_puts) {
        thread_wake(rank_thread(message->source));
    }
}

static void on_put_arrived(port_message_t *message)
{
    complete_put(message);
    port_message_free(message);
}

static void on_put_departed(port_message_t *message)
{
    if (message->is_dma) {
        pes[message->source].put_holds_buffer = false;
        thread_wake(rank_thread(message->source));
    }
}

void remote_send_put(int pe, port_message_t *message, void (*land)(port_message_t *message),
                     void *where)
{
    static const port_handlers_t handlers = {on_put_arrived, on_put_departed};
    header_of(message)->land = land;
    header_of(message)->to = where;
    message->handlers = &handlers;
    message->is_dma = self()->put_holds_buffer = needs_dma(message->length);
    self()->puts++;
    port_send(pe, message);
    while (self()->put_holds_buffer) {
        thread_block();
    }
}

void *remote_where(port_message_t *message)
{
    return header_of(message)->to;
}

static void land_bytes(port_message_t *message)
{
    remote_land(message, message->target, remote_where(message), message->payload);
}

/* The host moves no blank bytes, so it needs no room for them. */
static port_message_t *new_put(const void *to, const void *from, size_t bytes)
{
    port_message_t *message = port_message_new(blank_contains(to) ? 0 : bytes);
    message->length = bytes;
    if (!blank_contains(to)) {
        payload_move(message->payload, from, bytes);
    }
    return message;
}

void remote_put(int pe, void *to, const void *from, size_t bytes)
{
    if (reaches_own_memory(pe, bytes)) {
        payload_move(to, from, bytes);
    } else {
        remote_send_put(pe, new_put(to, from, bytes), land_bytes, to);
    }
}

static void on_reply(port_message_t *message)
{
    pe_t *getter = &pes[message->target];
    getter->got_from_afar = getter->got_from_afar || !message->is_local;
    if (--getter->gets == 0) {
        thread_wake(rank_thread(message->target));
    }
    port_message_free(message);
}

/* The getter does not look before the reply, so what is read can go to its place at once. */
static void reply(port_message_t *message, const port_handlers_t *handlers)
{
    header_t *header = header_of(message);
    header->land(message);
    message->handlers = handlers;
    message->lane = LANE_REPLY;
    message->length = header->bytes;
    message->is_dma = needs_dma(header->bytes);
    port_relay(message->target, message->source, message, events_now);
}

static void on_request(port_message_t *message)
{
    static const port_handlers_t handlers = {on_reply, NULL};
    reply(message, &handlers);
}

static const port_handlers_t plain_request = {on_request, NULL};

static void send_request(int pe, header_t header, const port_handlers_t *handlers)
{
    port_message_t *message = port_message_new(0);
    *header_of(message) = header;
    message->handlers = handlers;
    self()->gets++;
    port_send(pe, message);
}

static void read_bytes(port_message_t *message)
{
    const header_t *header = header_of(message);
    if (!pes[message->source].has_ended) {
        payload_move(header->to, header->from, header->bytes);
    }
}

void remote_start_get(int pe, void *to, const void *from, size_t bytes)
{
    if (reaches_own_memory(pe, bytes)) {
        payload_move(to, from, bytes);
    } else {
        send_request(pe, (header_t){.land = read_bytes, .to = to, .from = from, .bytes = bytes},
                     &plain_request);
    }
}

void remote_finish_gets(void)
{
    while (self()->gets > 0) {
        thread_block();
    }
    thread_advance(self()->got_from_afar ? param_read(remote_params, PARAM_NIC_RECV_OVERHEAD) *
                                               net_factors_between_nodes().latency
                                         : 0);
    self()->got_from_afar = false;
}

void remote_get(int pe, void *to, const void *from, size_t bytes)
{
    remote_start_get(pe, to, from, bytes);
    remote_finish_gets();
}

/* The flag is in that PE's memory. */
static void raise_flag(int pe, volatile long *flag, int writer)
{
    if (flag == NULL) {
        return;
    }
    if (!pes[pe].has_ended) {
        ++*flag;
    }
    note_write(pe, writer);
}

static void on_flagged_departed(port_message_t *message)
{
    raise_flag(message->source, header_of(message)->flags.read, message->source);
}

static void on_acknowledged(port_message_t *message)
{
    raise_flag(message->target, header_of(message)->flags.acknowledged, message->source);
    port_message_free(message);
}

static void on_flagged_put_arrived(port_message_t *message)
{
    static const port_handlers_t handlers = {on_acknowledged, NULL};
    const remote_flags_t *flags = &header_of(message)->flags;
    int putter = message->source;
    complete_put(message);
    raise_flag(message->target, flags->written, putter);
    if (flags->acknowledged == NULL) {
        port_message_free(message);
        return;
    }
    message->handlers = &handlers;
    message->source = message->target;
    port_deliver_at(putter, message, events_now + message->ack_time, message->is_local);
}

static bool moves_within(int pe, void *to, const void *from, size_t bytes, remote_flags_t flags)
{
    if (!reaches_own_memory(pe, bytes)) {
        return false;
    }
    payload_move(to, from, bytes);
    raise_flag(pe, flags.read, pe);
    raise_flag(pe, flags.written, pe);
    raise_flag(pe, flags.acknowledged, pe);
    return true;
}

void remote_flagged_put(int pe, void *to, const void *from, size_t bytes, remote_flags_t flags)
{
    static const port_handlers_t handlers = {on_flagged_put_arrived, on_flagged_departed};
    if (moves_within(pe, to, from, bytes, flags)) {
        return;
    }
    port_message_t *message = new_put(to, from, bytes);
    message->handlers = &handlers;
    message->is_dma = needs_dma(bytes);
    if (!message->is_dma) {
        raise_flag(rank_self(), flags.read, rank_self());
        flags.read = NULL;
    }
    *header_of(message) = (header_t){.land = land_bytes, .to = to, .flags = flags};
    self()->puts++;
    port_send(pe, message);
}

static void on_flagged_reply(port_message_t *message)
{
    raise_flag(message->target, header_of(message)->flags.written, message->source);
    if (--pes[message->target].gets == 0) {
        thread_wake(rank_thread(message->target));
    }
    port_message_free(message);
}

static void on_flagged_request(port_message_t *message)
{
    static const port_handlers_t handlers = {on_flagged_reply, on_flagged_departed};
    reply(message, &handlers);
}

void remote_flagged_get(int pe, void *to, const void *from, size_t bytes, remote_flags_t flags)
{
    static const port_handlers_t handlers = {on_flagged_request, NULL};
    if (!moves_within(pe, to, from, bytes, flags)) {
        send_request(
            pe,
            (header_t){.land = read_bytes, .to = to, .from = from, .bytes = bytes, .flags = flags},
            &handlers);
    }
}

/* Relies on the host being little-endian, as the build insists. */
static uint64_t apply(const atomic_t *atomic)
{
    uint64_t old = 0;
    memcpy(&old, atomic->word, atomic->bytes);
    uint64_t value = atomic->operand + (atomic->kind == ATOMIC_ADD ? old : 0);
    bool is_refused =
        atomic->kind == ATOMIC_COMPARE_SWAP && memcmp(&old, &atomic->expected, atomic->bytes) != 0;
    if (atomic->kind != ATOMIC_FETCH && !is_refused) {
        memcpy(atomic->word, &value, atomic->bytes);
    }
    return old;
}

static void land_atomic(port_message_t *message)
{
    const header_t *header = header_of(message);
    uint64_t old = apply(&header->atomic);
    if (header->to != NULL) {
        *(uint64_t *)header->to = old;
    }
    note_write(message->target, message->source);
}

uint64_t remote_atomic_fetch(int pe, const atomic_t *atomic)
{
    uint64_t old = 0;
    if (reaches_own_memory(pe, 0)) {
        return apply(atomic);
    }
    send_request(
        pe, (header_t){.land = land_atomic, .to = &old, .bytes = atomic->bytes, .atomic = *atomic},
        &plain_request);
    remote_finish_gets();
    return old;
}

void remote_atomic(int pe, const atomic_t *atomic)
{
    if (reaches_own_memory(pe, 0)) {
        apply(atomic);
        return;
    }
    port_message_t *message = port_message_new(0);
    message->length = atomic->bytes;
    header_of(message)->atomic = *atomic;
    remote_send_put(pe, message, land_atomic, NULL);
}

void remote_fence(void)
{
    if ((nic_ordering_t)param_read(remote_params, PARAM_NIC_ORDERING) == NIC_ANY_ORDER) {
        remote_quiet();
    }
}

void remote_quiet(void)
{
    pe_t *pe = self();
    pe->awaits_puts = true;
    while (pe->puts > 0) {
        thread_block();
    }
    pe->awaits_puts = false;
    thread_advance(MAX(0, pe->acknowledged_at - thread_self->clock));
}

void remote_catch_up(void)
{
    thread_sync();
}

void remote_await_write(void)
{
    thread_await_event();
}

void remote_charge_notice_from(int writer)
{
    bool is_local = ranks_share_node(writer, rank_self());
    net_charge_overhead(writer, is_local ? 0 : param_read(remote_params, PARAM_NIC_RECV_OVERHEAD));
}

void remote_charge_notice(void)
{
    remote_charge_notice_from(self()->last_writer);
}

void remote_charge_overhead(int peer, double seconds)
{
    net_charge_overhead(peer, seconds);
}

void remote_copy(int peer, void *to, const void *from, size_t bytes)
{
    port_copy(peer, to, from, bytes);
}
