/* To draw on its domain a rank must stop until the global clock has caught up, which is slow on the
 * host. So a rank runs ahead when nothing could delay it, and through very short work. */
#include "models/hardware/node/sharing.h"

#include "models/hardware/node/domain.h"

#define LEAST_BYTES 4096

/* That take turns on a core. Further ones wait in line, or the host's time would grow with the
 * square of their number. */
#define MOST_RUNNING 8

typedef struct sharer {
    event_t start;
    load_t load;
    double admitted_at;
    int running;     /* of the ranks on a core, the first keeps their number, */
    GQueue waiting;  /* and the line */
    work_t gathered; /* the bytes of short work, which have yet to pass through the domain */
    double paid;     /* time that such bytes took there, which later short work need not take */
} sharer_t;

static sharer_t *sharer_self(void)
{
    nodes_t *nodes = job_self->nodes;
    if (nodes->sharers == NULL) {
        nodes->sharers = g_new0(sharer_t, (size_t)job_size());
    }
    return &nodes->sharers[rank_self()];
}

static sharer_t *first_on_core(const load_t *load)
{
    return &job_self->nodes->sharers[seat_of_rank(load->rank)->first_on_core];
}

static void on_admitted(event_t *event)
{
    sharer_t *sharer = CONTAINER_OF(event, sharer_t, start);
    sharer->admitted_at = events_now;
    domain_start(&sharer->load);
}

static void on_start(event_t *event)
{
    sharer_t *sharer = CONTAINER_OF(event, sharer_t, start);
    sharer_t *first = first_on_core(&sharer->load);
    if (sharer->load.needs_core && first->running == MOST_RUNNING) {
        g_queue_push_tail(&first->waiting, sharer);
    } else {
        first->running += sharer->load.needs_core;
        on_admitted(event);
    }
}

static void on_done(load_t *load)
{
    sharer_t *first = first_on_core(load);
    sharer_t *next = load->needs_core ? g_queue_pop_head(&first->waiting) : NULL;
    if (next != NULL) {
        next->start.fire = on_admitted;
        events_schedule(&next->start, events_now);
    } else {
        first->running -= load->needs_core;
    }
    thread_resume(rank_thread(load->rank));
}

static double time_alone(const batch_t *batch)
{
    double seconds = 0;
    for (size_t i = 0; i < batch->count; i++) {
        seconds += domain_time_alone(&batch->pieces[i], batch->pace);
    }
    return seconds;
}

static delays_t work_in_domain(const batch_t *batch)
{
    sharer_t *sharer = sharer_self();
    double start = thread_self->clock;
    double alone = time_alone(batch);
    sharer->load = (load_t){.piece = batch->pieces,
                            .end = batch->pieces + batch->count,
                            .pace = batch->pace,
                            .rank = rank_self(),
                            .needs_core = batch->needs_core,
                            .done = on_done};
    sharer->start.fire = on_start;
    events_schedule(&sharer->start, start);
    thread_suspend();
    double core_wait = sharer->admitted_at - start + sharer->load.core_wait;
    delays_t delays = {MAX(0, alone - work_time(&batch->sum) / batch->pace),
                       MAX(0, thread_self->clock - start - alone - core_wait), core_wait};
    thread_advance(0); /* for the detours that fell into it */
    return delays;
}

/* Its bytes are gathered, and pass through the domain in one burst when there are enough. */
static delays_t work_briefly(const batch_t *batch, double seconds)
{
    sharer_t *sharer = sharer_self();
    double prepaid = MIN(sharer->paid, seconds);
    sharer->paid -= prepaid;
    sharer->gathered.shared_cache_bytes += batch->sum.shared_cache_bytes;
    sharer->gathered.memory_bytes += batch->sum.memory_bytes;
    if (domain_limited_bytes(&sharer->gathered) < LEAST_BYTES) {
        thread_advance(seconds - prepaid);
        return (delays_t){0};
    }
    work_t burst = sharer->gathered;
    burst.core_time = seconds - prepaid;
    sharer->gathered = (work_t){0};
    delays_t delays = work_in_domain(&(batch_t){&burst, 1, burst, 1, false});
    double unused = sharer->paid;
    sharer->paid = delays.narrow;
    delays.narrow = unused;
    return delays;
}

delays_t node_work(const batch_t *batch)
{
    int rank = rank_self();
    double seconds = work_time(&batch->sum) / batch->pace;
    double bytes = domain_limited_bytes(&batch->sum);
    bool takes_turns =
        batch->needs_core && seconds >= NODE_LEAST_TURN && seat_of_rank(rank)->ranks_on_core > 1;
    if (bytes == 0 && !takes_turns) {
        thread_advance(seconds);
        return (delays_t){0};
    }
    param_mark(PARAM_NODE_CACHES);
    param_mark(PARAM_MEMORY_DOMAINS);
    domain_count_bytes(rank, batch->sum.memory_bytes);
    if (node_of_rank(rank)->ranks == 1) {
        double alone = time_alone(batch);
        thread_advance(alone);
        return (delays_t){.narrow = MAX(0, alone - seconds)};
    }
    return bytes >= LEAST_BYTES || takes_turns ? work_in_domain(batch)
                                               : work_briefly(batch, seconds);
}
