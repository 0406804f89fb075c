/* The table of channels. It doubles as the route cache, so idle channels stay until it is full. */
#include "models/fabric/channel.h"

#include "models/engine/id_table.h"
#include "models/fabric/background.h"

/* Counted in hops, of 64 bytes each. */
#define CACHE_HOPS ((size_t)1 << 19)

static struct {
    const fabric_client_t *client;
    void (*on_queued)(channel_t *channel);
    id_table_t channels;
    GPtrArray *stages; /* of the path being built */
    size_t hops;
    size_t hop_limit;
} fabric;

void fabric_init(const params_t *params, const fabric_client_t *client)
{
    fabric.client = client;
    fabric.stages = g_ptr_array_new();
    fabric.hop_limit = CACHE_HOPS;
    background_init(params);
    if ((network_model_t)params->values[PARAM_NETWORK_MODEL] == NETWORK_FLOW) {
        engine_follow_solver();
        fabric.on_queued = flow_on_queued;
    } else {
        params_mark(NEEDS_WORMHOLE);
        wormhole_init((size_t)params->values[PARAM_NETWORK_CHUNK]);
        fabric.on_queued = wormhole_on_queued;
    }
}

static size_t channel_bytes(size_t hop_count)
{
    return sizeof(channel_t) + hop_count * sizeof(hop_t);
}

/* An idle channel holds nothing that affects timing, so forgetting it changes no result. */
static bool forget_if_idle(void *value)
{
    channel_t *channel = value;
    if (channel->unfinished > 0 || channel->idle_from > events_now) {
        return false;
    }
    fabric.hops -= channel->hop_count + 1;
    pool_give(channel, channel_bytes(channel->hop_count));
    return true;
}

G_GNUC_NO_INLINE static channel_t *open_channel(uint64_t id)
{
    if (fabric.hops > fabric.hop_limit) {
        id_table_remove_if(&fabric.channels, forget_if_idle);
        fabric.hop_limit = MAX(CACHE_HOPS, 2 * fabric.hops);
    }
    path_t path = {fabric.stages, 0};
    g_ptr_array_set_size(path.stages, 0);
    fabric.client->build_path(id, &path);

    size_t hop_count = path.stages->len;
    channel_t *channel = pool_take(channel_bytes(hop_count));
    *channel = (channel_t){
        .latency = path.extra_latency, .extra_latency = path.extra_latency, .hop_count = hop_count};
    for (size_t i = 0; i < hop_count; i++) {
        channel->hops[i] = (hop_t){.stage = path.stages->pdata[i],
                                   .channel = channel,
                                   .is_first = i == 0,
                                   .is_last = i + 1 == hop_count};
        channel->latency += channel->hops[i].stage->latency;
        channel->byte_time = MAX(channel->byte_time, channel->hops[i].stage->byte_time);
    }
    fabric.hops += hop_count + 1;
    id_table_add(&fabric.channels, id, channel);
    return channel;
}

static channel_t *find_channel(uint64_t id)
{
    channel_t *channel = id_table_find(&fabric.channels, id);
    return channel != NULL ? channel : open_channel(id);
}

void fabric_expect(uint64_t channel_id)
{
    fetch_early(id_table_find(&fabric.channels, channel_id), channel_bytes(2));
}

passage_t fabric_passage(uint64_t channel_id)
{
    const channel_t *channel = find_channel(channel_id);
    return (passage_t){channel->latency, channel->byte_time};
}

static void count_use(channel_t *channel, double bytes)
{
    channel->bytes += bytes;
    for (size_t i = 0; i < channel->hop_count; i++) {
        stage_t *stage = channel->hops[i].stage;
        stage->busy = stage->shared ? stage->busy + bytes * stage->byte_time
                                    : MAX(stage->busy, channel->bytes * stage->byte_time);
    }
}

passage_t fabric_send(uint64_t channel_id, transfer_t *transfer)
{
    channel_t *channel = find_channel(channel_id);
    count_use(channel, (double)transfer->bytes);
    transfer->next = NULL;
    *(channel->first != NULL ? &channel->last->next : &channel->first) = transfer;
    channel->last = transfer;
    channel->unfinished++;
    if (channel->hop_count > 0) {
        fabric.on_queued(channel);
    } else {
        channel_schedule_arrival(channel, channel_depart(channel), events_now + channel->latency);
    }
    return (passage_t){channel->latency, channel->byte_time};
}

transfer_t *channel_depart(channel_t *channel)
{
    transfer_t *transfer = channel->first;
    channel->first = transfer->next;
    channel->sent_bytes = 0;
    fabric.client->departed(transfer);
    return transfer;
}

void channel_schedule_arrival(channel_t *channel, transfer_t *transfer, double time)
{
    channel->unfinished--;
    channel->idle_from = time;
    events_schedule(&transfer->event, time);
}
