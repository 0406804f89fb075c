#include "tests/harness/small_job.h"

#include "models/hardware/fabric/wiring.h"
#include "models/hardware/nic/port.h"

static void (*rank_function)(int rank);

const params_t *params_with(const char *settings)
{
    params_t *params = ARENA_NEW(params_t);
    params_set_defaults(params);
    g_auto(GStrv) words = g_strsplit_set(settings, " =", -1);
    for (char **word = words; *word != NULL; word += 2) {
        param_change_t change;
        INSIST(param_change_parse(word[0], word[1], (place_t){0}, &change, NULL));
        params->values[change.id] = change.value.number;
    }
    params_used = (param_set_t){0};
    return params;
}

static const char *ring_property(const char *id)
{
    static const char *const properties[][2] = {{"orrery.outline", "TORUS"},
                                                {"name", "ring"},
                                                {"sharing", "SPLITDUPLEX"},
                                                {"sides", G_STRINGIFY(RING_HOSTS)},
                                                {"bandwidth", G_STRINGIFY(LINK_BANDWIDTH)},
                                                {"latency", G_STRINGIFY(LINK_LATENCY)}};
    size_t i = 0;
    while (strcmp(properties[i][0], id) != 0) {
        INSIST(++i < G_N_ELEMENTS(properties));
    }
    return properties[i][1];
}

const router_t *ring_router(void)
{
    return wiring_new(ring_property);
}

static void on_switched(const thread_t *thread)
{
    (void)thread;
}

static void on_failed(int exit_status, const char *message)
{
    harness_stop(__FILE__, exit_status, message);
}

void small_job_create(int ranks, int ppn, const char *settings)
{
    static const engine_hooks_t hooks = {on_switched, on_failed};
    static host_t ring[RING_HOSTS];
    g_autofree const host_t **hosts = g_new(const host_t *, (size_t)ranks);
    for (int rank = 0; rank < ranks; rank++) {
        int position = rank / ppn;
        ring[position] = (host_t){arena_printf("node-%d", position), 1e9, (uint64_t)position, 1};
        hosts[rank] = &ring[position];
    }
    const params_t *params = params_with(settings);
    engine_init(&hooks, NULL);
    job_create(ranks, hosts);
    nodes_create(params);
    ports_create(params, ring_router());
}

static void run_rank(void)
{
    rank_function(rank_self());
    thread_end();
}

const double *small_job_run(void (*run)(int rank))
{
    double start = events_now;
    rank_function = run;
    for (int rank = 0; rank < job_size(); rank++) {
        INSIST(thread_make_stack(rank_thread(rank), run_rank, 1 << 20, 0, 0, true) != NULL);
        thread_start(rank_thread(rank));
    }
    engine_run();
    double *ends = arena_alloc((size_t)job_size() * sizeof *ends);
    for (int rank = 0; rank < job_size(); rank++) {
        CHECK(rank_thread(rank)->state == THREAD_ENDED);
        ends[rank] = rank_thread(rank)->clock - start;
    }
    return ends;
}
