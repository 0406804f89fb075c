/* Cut-through switching, with a virtual channel and credits for each channel.
 *
 *   source cuts a chunk -> stage 1 -> stage 2 -> ... -> stage k -> arrival of the last chunk
 *
 * A chunk books a stage when its head gets there, so stages are booked in time order. A channel
 * has one chunk booked on a stage at a time, which makes channels take turns, and it stops when
 * the buffer ahead is full, which hands its share upstream to others. Round robin with such
 * windows approaches max-min fairness (Hahne, IEEE JSAC 9(7), 1991).
 *
 * Alone on its route, a transfer of n bytes takes: sum of latencies + n / least bandwidth. */
#include "models/hardware/fabric/background.h"
#include "models/hardware/fabric/channel.h"

/* One being sent and one waiting, on top of what fits in the wire. */
#define BUFFERED_CHUNKS ((size_t)2)

struct chunk {
    chunk_t *next;
    transfer_t *completes; /* set on the last chunk of a transfer */
    size_t bytes;
    double head, tail; /* when its first and last bytes reach the next stage */
};

static void take_turn(event_t *event);

static bool is_full(const hop_t *hop)
{
    return hop->queued_bytes >= BUFFERED_CHUNKS * hop->chunk_bytes;
}

static bool has_credit(const hop_t *hop)
{
    if (!hop->is_backed_up) {
        return true;
    }
    double beyond_buffer =
        (double)hop[1].queued_bytes - (double)(BUFFERED_CHUNKS * hop->chunk_bytes);
    return beyond_buffer * hop->stage->byte_time < hop->stage->latency;
}

static inline void request_turn(hop_t *hop)
{
    bool has_chunk = hop->is_first ? hop->channel->first != NULL : hop->first != NULL;
    if (!has_chunk || hop->is_scheduled || !has_credit(hop)) {
        return;
    }
    double time = MAX(events_now, hop->busy_until);
    hop->is_scheduled = true;
    hop->turn.fire = take_turn;
    events_schedule(&hop->turn, hop->first != NULL ? MAX(time, hop->first->head) : time);
}

static chunk_t *cut_chunk(channel_t *channel, size_t chunk_bytes)
{
    chunk_t *chunk = pool_take(sizeof *chunk);
    size_t left = channel->first->bytes - channel->sent_bytes;
    bool starts_short = channel->first->ends_with_full_chunk && left % chunk_bytes != 0;
    *chunk = (chunk_t){.bytes = starts_short ? left % chunk_bytes : MIN(chunk_bytes, left)};
    channel->sent_bytes += chunk->bytes;
    if (channel->sent_bytes == channel->first->bytes) {
        chunk->completes = channel_depart(channel);
    }
    return chunk;
}

static chunk_t *dequeue(hop_t *hop)
{
    chunk_t *chunk = hop->first;
    hop->first = chunk->next;
    hop->queued_bytes -= chunk->bytes;
    return chunk;
}

static void enqueue(hop_t *hop, chunk_t *chunk)
{
    chunk->next = NULL;
    *(hop->first != NULL ? &hop->last->next : &hop->first) = chunk;
    hop->last = chunk;
    hop->queued_bytes += chunk->bytes;
}

static void book(hop_t *hop, chunk_t *chunk)
{
    stage_t *stage = hop->stage;
    if (stage->background != NULL) {
        background_catch_up(stage);
    }
    double start = stage->shared ? MAX(events_now, stage->free_at) : events_now;
    hop->busy_until = stage->free_at = start + (double)chunk->bytes * stage->byte_time;
    chunk->head = start + stage->latency;
    chunk->tail = MAX(chunk->tail, hop->busy_until) + stage->latency;
}

static void finish_chunk(channel_t *channel, chunk_t *chunk)
{
    /* A short chunk must not overtake the tail of a longer one ahead of it. */
    channel->idle_from = MAX(channel->idle_from, chunk->tail + channel->extra_latency);
    if (chunk->completes != NULL) {
        channel_schedule_arrival(channel, chunk->completes, channel->idle_from);
    }
    pool_give(chunk, sizeof *chunk);
}

HOT static void take_turn(event_t *event)
{
    hop_t *hop = CONTAINER_OF(event, hop_t, turn);
    bool was_full = is_full(hop);
    chunk_t *chunk = hop->is_first ? cut_chunk(hop->channel, hop->chunk_bytes) : dequeue(hop);
    hop->is_scheduled = false;
    book(hop, chunk);
    if (hop->is_last) {
        finish_chunk(hop->channel, chunk);
    } else {
        enqueue(hop + 1, chunk);
        hop->is_backed_up = is_full(hop + 1);
        request_turn(hop + 1);
    }
    request_turn(hop);
    if (was_full) {
        hop[-1].is_backed_up = is_full(hop);
        request_turn(hop - 1);
    }
}

void wormhole_on_queued(channel_t *channel)
{
    hop_t *hop = channel->hops;
    if (!hop->is_scheduled && hop->busy_until <= events_now && has_credit(hop)) {
        take_turn(&hop->turn); /* its turn is now, so it needs no event */
    } else {
        request_turn(hop);
    }
}
