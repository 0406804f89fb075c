/* NAS IS: ranks integer keys by a bucket sort, ten times over. Ranks hold equal blocks of keys.
 *
 *   allreduce:  the size of each bucket, and five keys to check
 *   alltoall:   how many keys each rank will send to each other, 4 bytes
 *   alltoallv:  the keys; each rank takes a run of buckets with about its share of them
 *
 * The sizes of the messages depend on the keys. So a skeleton draws them too, once, and keeps only
 * the sizes of its buckets and the few keys that the iterations replace. */
#include "nas.h"

#include <string.h>

enum {
    ITERATIONS = 10,
    REPLACED_KEYS = 2 * ITERATIONS + 1,
    PROBES = 5,
    DRAWS_PER_KEY = 4,
    MOST_BUCKETS = 1024
};

/* At iteration t, there are base + slope (t - lag) keys below the one at this position. */
typedef struct probe {
    int position, base, slope, lag;
} probe_t;

/* clang-format off */
static const struct problem {
    int key_count_bits, key_bits, bucket_bits;
    probe_t probes[PROBES];
} problems[CLASSES] = {
    {16, 11, 9, {{48427, 0, 1, 0}, {17148, 18, 1, 0}, {23627, 346, 1, 0},
                 {62548, 64917, -1, 0}, {4431, 65463, -1, 0}}},
    {20, 16, 10, {{357773, 1249, 1, 2}, {934767, 11698, 1, 2}, {875723, 1039987, -1, 0},
                  {898999, 1043896, -1, 0}, {404505, 1048018, -1, 0}}},
    {23, 19, 10, {{2112377, 104, 1, 1}, {662041, 17523, 1, 1}, {5336171, 123928, 1, 1},
                  {3642833, 8288932, -1, 1}, {4250760, 8388264, -1, 1}}},
    {25, 21, 10, {{41869, 33422937, -1, 0}, {812306, 10244, 1, 0}, {5102857, 59149, 1, 0},
                  {18232239, 33135281, -1, 0}, {26860214, 99, 1, 0}}}};
/* clang-format on */

typedef struct is {
    nas_t *nas;
    const struct problem *problem;
    int buckets, shift; /* a key's bucket is key >> shift */
    int count;          /* of keys that each rank starts with */
    int *keys, *bucketed;
    int own_sizes[MOST_BUCKETS + PROBES], sizes[MOST_BUCKETS + PROBES]; /* then the probed keys */
    int *send_counts, *send_starts, *receive_counts, *receive_starts;

    /* What the rank has been dealt: `held` keys in [low, high), with `lesser` on lower ranks. */
    int *received;
    int capacity, held, low, high, lesser;
    int *below; /* for each value from `low`, how many held keys are less */
} is_t;

/* A key is the top bits of the sum of four draws. Each draw comes straight from the state before
 * them, so that the host can multiply all four at once. */
static void draw_keys(is_t *is)
{
    nas_work(is->nas, (size_t)is->count, DRAWS_PER_KEY * (RANDOM_FLOPS + 1), sizeof(int));
    int kept = is->nas->is_real ? is->count : REPLACED_KEYS;
    is->keys = nas_allocate(is->nas, (size_t)kept, sizeof(int));
    uint64_t state =
        random_skip(RANDOM_SEED, (uint64_t)is->nas->app.rank * (uint64_t)is->count * DRAWS_PER_KEY);
    const uint64_t leaps[DRAWS_PER_KEY] = {random_skip(1, 1), random_skip(1, 2), random_skip(1, 3),
                                           random_skip(1, 4)};
    int spare_bits = RANDOM_BITS + log2_of(DRAWS_PER_KEY) - is->problem->key_bits;
    for (int i = 0; i < is->count; i++) {
        uint64_t sum = random_times(state, leaps[0]) + random_times(state, leaps[1]) +
                       random_times(state, leaps[2]);
        state = random_times(state, leaps[3]);
        int key = (int)((sum + state) >> spare_bits);
        is->own_sizes[key >> is->shift]++;
        if (i < kept) {
            is->keys[i] = key;
        }
    }
}

static is_t *set_up(nas_t *nas, const struct problem *problem)
{
    is_t *is = nas_allocate(nas, 1, sizeof *is);
    int all_keys = 1 << problem->key_count_bits;
    is->nas = nas;
    is->problem = problem;
    is->buckets = 1 << problem->bucket_bits;
    is->shift = problem->key_bits - problem->bucket_bits;
    is->count = all_keys / nas->app.ranks;
    /* A rank gets at most one bucket too many, and the fullest has about 8/3 of the mean. */
    is->capacity = is->count + 4 * (all_keys / is->buckets);
    nas_add_footprint(nas, (size_t)is->count * sizeof(int)); /* the keys */
    is->bucketed = nas_array(nas, (size_t)is->count, sizeof(int));
    is->received = nas_array(nas, (size_t)is->capacity, sizeof(int));
    is->below = nas_array(nas, ((size_t)1 << problem->key_bits) + 1, sizeof(int));
    int **lists[] = {&is->send_counts, &is->send_starts, &is->receive_counts, &is->receive_starts};
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) {
        *lists[i] = nas_allocate(nas, (size_t)nas->app.ranks, sizeof(int));
    }
    draw_keys(is);
    return is;
}

static void replace_key(is_t *is, int position, int key)
{
    is->own_sizes[is->keys[position] >> is->shift]--;
    is->own_sizes[key >> is->shift]++;
    is->keys[position] = key;
}

/* Returns the total. */
static int find_starts(const int *counts, int length, int *starts)
{
    int total = 0;
    for (int i = 0; i < length; i++) {
        int count = counts[i]; /* the two may be one array */
        starts[i] = total;
        total += count;
    }
    return total;
}

static void fill_buckets(is_t *is)
{
    if (!nas_work(is->nas, (size_t)is->count, 4, 3 * sizeof(int))) {
        return;
    }
    memset(is->own_sizes, 0, sizeof is->own_sizes);
    for (int i = 0; i < is->count; i++) {
        is->own_sizes[is->keys[i] >> is->shift]++;
    }
    int next[MOST_BUCKETS];
    find_starts(is->own_sizes, is->buckets, next);
    for (int i = 0; i < is->count; i++) {
        is->bucketed[next[is->keys[i] >> is->shift]++] = is->keys[i];
    }
    for (int i = 0; i < PROBES; i++) {
        int position = is->problem->probes[i].position;
        if (position / is->count == is->nas->app.rank) {
            is->own_sizes[is->buckets + i] = is->keys[position % is->count];
        }
    }
}

/* A bucket goes to the rank whose share of the sorted keys it starts in. */
static void deal_buckets(is_t *is)
{
    const app_t *app = &is->nas->app;
    nas_work(is->nas, (size_t)is->buckets, 4, 2 * sizeof(int));
    memset(is->send_counts, 0, (size_t)app->ranks * sizeof(int));
    is->low = is->high = is->lesser = 0;
    for (int bucket = 0, total = 0; bucket < is->buckets && total / is->count < app->ranks;
         bucket++) {
        int owner = total / is->count;
        total += is->sizes[bucket];
        is->send_counts[owner] += is->own_sizes[bucket];
        if (owner <= app->rank) {
            is->high = (bucket + 1) << is->shift;
        }
        if (owner < app->rank) {
            is->low = is->high;
            is->lesser = total;
        }
    }
}

static void exchange_keys(is_t *is)
{
    const app_t *app = &is->nas->app;
    MPI_Alltoall(is->send_counts, 1, MPI_INT, is->receive_counts, 1, MPI_INT, MPI_COMM_WORLD);
    find_starts(is->send_counts, app->ranks, is->send_starts);
    is->held = find_starts(is->receive_counts, app->ranks, is->receive_starts);
    if (is->held > is->capacity) {
        app_fail(app, "%d keys are coming, and there is room for %d", is->held, is->capacity);
    }
    MPI_Alltoallv(is->bucketed, is->send_counts, is->send_starts, MPI_INT, is->received,
                  is->receive_counts, is->receive_starts, MPI_INT, MPI_COMM_WORLD);
}

static void count_keys(is_t *is)
{
    int values = is->high - is->low;
    nas_work(is->nas, (size_t)values, 1, 3 * sizeof(int));
    if (!nas_work(is->nas, (size_t)is->held, 2, 3 * sizeof(int))) {
        return;
    }
    memset(is->below, 0, (size_t)values * sizeof(int));
    for (int i = 0; i < is->held; i++) {
        int key = is->received[i];
        if (key < is->low || key >= is->high) {
            app_fail(&is->nas->app, "verification failed: the key %d is on the wrong rank", key);
        }
        is->below[key - is->low]++;
    }
    find_starts(is->below, values, is->below);
}

/* Returns how many of the probed keys this rank holds and has ranked correctly. */
static int check_probes(const is_t *is, int iteration)
{
    int passed = 0;
    for (int i = 0; is->nas->is_real && i < PROBES; i++) {
        const probe_t *probe = &is->problem->probes[i];
        int key = is->sizes[is->buckets + i];
        passed += key >= is->low && key < is->high &&
                  is->lesser + is->below[key - is->low] ==
                      probe->base + probe->slope * (iteration - probe->lag);
    }
    return passed;
}

static int rank_keys(is_t *is, int iteration)
{
    if (is->nas->app.rank == 0) {
        replace_key(is, iteration, iteration);
        replace_key(is, iteration + ITERATIONS, (1 << is->problem->key_bits) - iteration);
    }
    fill_buckets(is);
    MPI_Allreduce(is->own_sizes, is->sizes, is->buckets + PROBES, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    deal_buckets(is);
    exchange_keys(is);
    count_keys(is);
    return check_probes(is, iteration);
}

/* Puts the keys where their ranks say, and checks their order, also across neighbouring ranks. */
static bool check_order(is_t *is)
{
    const app_t *app = &is->nas->app;
    int *sorted = nas_array(is->nas, (size_t)is->held, sizeof(int));
    int least = is->low;
    int greatest = is->low;
    bool is_ordered = true;
    if (nas_work(is->nas, (size_t)is->held, 3, 5 * sizeof(int)) && is->held > 0) {
        for (int i = 0; i < is->held; i++) {
            sorted[is->below[is->received[i] - is->low]++] = is->received[i];
        }
        for (int i = 1; i < is->held; i++) {
            is_ordered = is_ordered && sorted[i - 1] <= sorted[i];
        }
        least = sorted[0];
        greatest = sorted[is->held - 1];
    }
    int before = 0;
    MPI_Request request;
    MPI_Irecv(&before, 1, MPI_INT, app->rank > 0 ? app->rank - 1 : MPI_PROC_NULL, 0, MPI_COMM_WORLD,
              &request);
    MPI_Send(&greatest, 1, MPI_INT, app->rank + 1 < app->ranks ? app->rank + 1 : MPI_PROC_NULL, 0,
             MPI_COMM_WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    return is_ordered && before <= least;
}

int main(int argc, char **argv)
{
    nas_t nas = nas_start(&argc, &argv);
    is_t *is = set_up(&nas, &problems[nas.class]);
    rank_keys(is, 1);

    int passed = 0;
    nas_start_timer(&nas);
    for (int iteration = 1; iteration <= ITERATIONS; iteration++) {
        passed += rank_keys(is, iteration);
    }
    nas_stop_timer(&nas);

    passed += check_order(is);
    int all_passed = 0;
    MPI_Reduce(&passed, &all_passed, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
    if (nas.app.rank == 0) {
        nas_verify(&nas, "the number of checks passed",
                   all_passed - (ITERATIONS * PROBES + nas.app.ranks), 0);
    }
    nas_finish(&nas, (double)ITERATIONS * is->count * nas.app.ranks);
    return 0;
}
