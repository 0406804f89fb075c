/* NAS EP: turns pairs of uniform random numbers into Gaussian ones, by the polar method. Ranks take
 * runs of batches, and the only messages are three allreduces at the end. */
#include "nas.h"

#include <math.h>

#define EP_SEED UINT64_C(271828183)
#define TOLERANCE 1e-8

enum {
    BATCH_PAIRS = 1 << 16,
    GROUP_PAIRS = 1 << 8,
    BINS = 10,
    TRIAL_FLOPS = 2 * RANDOM_FLOPS + 8,
    ACCEPTED_FLOPS = 11 + 2 * 20 /* a logarithm and a square root count as 20 each */
};

/* The numbers of accepted pairs are from NPB 3.4. */
static const struct problem {
    int batches;
    double sum_x, sum_y, accepted;
} problems[CLASSES] = {{1 << 8, -3.247834652034740e3, -6.958407078382297e3, 13176389},
                       {1 << 9, -2.863319731645753e3, -6.320053679109499e3, 26354769},
                       {1 << 12, -4.295875165629892e3, -1.580732573678431e4, 210832767},
                       {1 << 14, 4.033815542441498e4, -2.660669192809235e4, 843345606}};

typedef struct tally {
    double sum_x, sum_y;
    double bins[BINS];
} tally_t;

/* The pairs inside the unit circle are gathered first, since the host cannot predict that branch.
 */
static void try_pairs(uint64_t *state, tally_t *tally)
{
    double x[GROUP_PAIRS];
    double y[GROUP_PAIRS];
    double scales[GROUP_PAIRS];
    int kept = 0;
    for (int pair = 0; pair < GROUP_PAIRS; pair++) {
        x[kept] = 2 * random_draw(state) - 1;
        y[kept] = 2 * random_draw(state) - 1;
        kept += x[kept] * x[kept] + y[kept] * y[kept] <= 1;
    }
    for (int i = 0; i < kept; i++) {
        double square = x[i] * x[i] + y[i] * y[i];
        scales[i] = sqrt(-2 * log(square) / square);
    }
    for (int i = 0; i < kept; i++) {
        tally->sum_x += x[i] * scales[i];
        tally->sum_y += y[i] * scales[i];
        tally->bins[(int)((fabs(x[i]) > fabs(y[i]) ? fabs(x[i]) : fabs(y[i])) * scales[i])]++;
    }
}

static void run_batch(const nas_t *nas, int batch, tally_t *tally)
{
    if (nas_work(nas, BATCH_PAIRS, TRIAL_FLOPS + M_PI / 4 * ACCEPTED_FLOPS, 0)) {
        uint64_t state = random_skip(EP_SEED, (uint64_t)batch * 2 * BATCH_PAIRS);
        for (int pair = 0; pair < BATCH_PAIRS; pair += GROUP_PAIRS) {
            try_pairs(&state, tally);
        }
    }
}

int main(int argc, char **argv)
{
    nas_t nas = nas_start(&argc, &argv);
    const struct problem *problem = &problems[nas.class];
    int end = part_start(problem->batches, nas.app.ranks, nas.app.rank + 1);
    tally_t own = {0};
    tally_t all;

    nas_start_timer(&nas);
    for (int batch = part_start(problem->batches, nas.app.ranks, nas.app.rank); batch < end;
         batch++) {
        run_batch(&nas, batch, &own);
    }
    MPI_Allreduce(&own.sum_x, &all.sum_x, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    MPI_Allreduce(&own.sum_y, &all.sum_y, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    MPI_Allreduce(own.bins, all.bins, BINS, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    nas_stop_timer(&nas);

    double accepted = 0;
    for (int bin = 0; bin < BINS; bin++) {
        accepted += all.bins[bin];
    }
    nas_verify(&nas, "the sum of x", all.sum_x / problem->sum_x - 1, TOLERANCE);
    nas_verify(&nas, "the sum of y", all.sum_y / problem->sum_y - 1, TOLERANCE);
    nas_verify(&nas, "the number of pairs", accepted - problem->accepted, 0);
    nas_finish(&nas, 2.0 * BATCH_PAIRS * problem->batches);
    return 0;
}
