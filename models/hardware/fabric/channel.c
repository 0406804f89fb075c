/* The table of channels. Each that has been used has a way, which is a few words and saves finding
 * its route again. Its queues take ten times as much, so it has them only while it is open. */
#include "models/hardware/fabric/channel.h"

#include "models/engine/containers/id_table.h"
#include "models/hardware/fabric/background.h"

/* Targets for the two caches, which transfers under way can exceed. */
#define KNOWN_HOPS ((size_t)1 << 19)
#define OPEN_HOPS ((size_t)1 << 11)

typedef struct way {
    channel_t *channel; /* NULL while it is closed */
    double extra_latency;
    double bytes; /* so far */
    size_t stage_count;
    stage_t *stages[];
} way_t;

static struct {
    const fabric_client_t *client;
    void (*on_queued)(channel_t *channel);
    id_table_t ways;
    GPtrArray *stages; /* of the path being built */
    size_t known_hops, most_known_hops, open_hops;
    channel_t *first_drained, *last_drained; /* some of which may be in use again */
} fabric;

void fabric_init(const params_t *params, const fabric_client_t *client)
{
    fabric.client = client;
    fabric.stages = g_ptr_array_new();
    fabric.most_known_hops = KNOWN_HOPS;
    links_init();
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

static size_t way_bytes(size_t stage_count)
{
    return sizeof(way_t) + stage_count * sizeof(stage_t *);
}

static size_t channel_bytes(size_t hop_count)
{
    return sizeof(channel_t) + hop_count * sizeof(hop_t);
}

/* An idle channel holds nothing that affects timing, so closing it changes no result. */
static void close_idle_channels(size_t hops_to_keep)
{
    while (fabric.open_hops > hops_to_keep && fabric.first_drained != NULL) {
        channel_t *channel = fabric.first_drained;
        if (channel->unfinished == 0 && channel->idle_from > events_now) {
            return;
        }
        fabric.first_drained = channel->next_drained;
        channel->has_drained = false;
        if (channel->unfinished == 0) {
            channel->way->channel = NULL;
            fabric.open_hops -= channel->hop_count + 1;
            pool_give(channel, channel_bytes(channel->hop_count));
        }
    }
}

static bool forget_if_closed(void *value)
{
    way_t *way = value;
    if (way->channel != NULL) {
        return false;
    }
    fabric.known_hops -= way->stage_count + 1;
    pool_give(way, way_bytes(way->stage_count));
    return true;
}

G_GNUC_NO_INLINE static way_t *learn_way(uint64_t id)
{
    if (fabric.known_hops > fabric.most_known_hops) {
        id_table_remove_if(&fabric.ways, forget_if_closed);
        fabric.most_known_hops = MAX(KNOWN_HOPS, 2 * fabric.known_hops);
    }
    path_t path = {fabric.stages, 0};
    g_ptr_array_set_size(path.stages, 0);
    fabric.client->build_path(id, &path);

    way_t *way = pool_take(way_bytes(path.stages->len));
    *way = (way_t){.extra_latency = path.extra_latency, .stage_count = path.stages->len};
    for (size_t i = 0; i < way->stage_count; i++) {
        way->stages[i] = path.stages->pdata[i];
    }
    fabric.known_hops += way->stage_count + 1;
    id_table_add(&fabric.ways, id, way);
    return way;
}

static way_t *find_way(uint64_t id)
{
    way_t *way = id_table_find(&fabric.ways, id);
    return way != NULL ? way : learn_way(id);
}

static passage_t passage_of(const way_t *way)
{
    passage_t passage = {way->extra_latency, 0};
    for (size_t i = 0; i < way->stage_count; i++) {
        passage.latency += way->stages[i]->latency;
        passage.byte_time = MAX(passage.byte_time, way->stages[i]->byte_time);
    }
    return passage;
}

static channel_t *open_channel(way_t *way)
{
    close_idle_channels(OPEN_HOPS);
    size_t hop_count = way->stage_count;
    channel_t *channel = pool_take(channel_bytes(hop_count));
    *channel = (channel_t){.extra_latency = way->extra_latency, .hop_count = hop_count, .way = way};
    channel->passage = passage_of(way);
    for (size_t i = 0; i < hop_count; i++) {
        channel->hops[i] = (hop_t){.stage = way->stages[i],
                                   .channel = channel,
                                   .is_first = i == 0,
                                   .is_last = i + 1 == hop_count};
    }
    fabric.open_hops += hop_count + 1;
    return way->channel = channel;
}

/* Each call starts one fetch, and follows up the one that the call before it started. */
void fabric_expect(uint64_t channel_id)
{
    static uint64_t previous;
    if (fabric.known_hops > OPEN_HOPS) {
        id_table_expect(&fabric.ways, channel_id);
        fetch_early(id_table_find(&fabric.ways, previous), (size_t)2 * CACHE_LINE_BYTES);
        previous = channel_id;
    }
}

passage_t fabric_passage(uint64_t channel_id)
{
    return passage_of(find_way(channel_id));
}

static void count_use(way_t *way, double bytes)
{
    way->bytes += bytes;
    for (size_t i = 0; i < way->stage_count; i++) {
        stage_t *stage = way->stages[i];
        stage->busy = stage->shared ? stage->busy + bytes * stage->byte_time
                                    : MAX(stage->busy, way->bytes * stage->byte_time);
    }
}

passage_t fabric_send(uint64_t channel_id, transfer_t *transfer)
{
    way_t *way = find_way(channel_id);
    channel_t *channel = way->channel != NULL ? way->channel : open_channel(way);
    count_use(way, (double)transfer->bytes);
    transfer->next = NULL;
    *(channel->first != NULL ? &channel->last->next : &channel->first) = transfer;
    channel->last = transfer;
    channel->unfinished++;
    if (channel->hop_count > 0) {
        fabric.on_queued(channel);
    } else {
        channel_schedule_arrival(channel, channel_depart(channel),
                                 events_now + channel->passage.latency);
    }
    return channel->passage;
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
    if (--channel->unfinished == 0 && !channel->has_drained) {
        channel->has_drained = true;
        channel->next_drained = NULL;
        *(fabric.first_drained != NULL ? &fabric.last_drained->next_drained
                                       : &fabric.first_drained) = channel;
        fabric.last_drained = channel;
    }
    channel->idle_from = time;
    events_schedule(&transfer->event, time);
}
