/* Times one collective operation, rooted at rank 0. Reductions add doubles; a size that is not a
 * whole number of them is added as bytes. */
#include "app.h"

#include <stdlib.h>

/* Small whole numbers, whose sums are exact in any order. */
#define DISTINCT_TERMS 97

typedef struct work {
    const app_t *app;
    int bytes;
    long round;
    char *outgoing, *incoming;
} work_t;

static char *piece(const work_t *work, char *buffer, int index)
{
    return buffer + (size_t)index * (size_t)work->bytes;
}

/* The serial number tells rounds and addressees apart. */
static void fill_pieces(const work_t *work, int pieces)
{
    for (int i = 0; i < pieces; i++) {
        payload_fill(piece(work, work->outgoing, i), (size_t)work->bytes, work->app->rank,
                     work->round * work->app->ranks + i);
    }
}

static void check_pieces(const work_t *work, int senders, int addressee)
{
    for (int i = 0; i < senders; i++) {
        payload_check(work->app, piece(work, work->incoming, i), (size_t)work->bytes, i,
                      work->round * work->app->ranks + addressee);
    }
}

static bool adds_doubles(const work_t *work)
{
    return work->bytes % (int)sizeof(double) == 0;
}

static int terms_of(const work_t *work)
{
    return adds_doubles(work) ? work->bytes / (int)sizeof(double) : work->bytes;
}

static MPI_Datatype type_of(const work_t *work)
{
    return adds_doubles(work) ? MPI_DOUBLE : MPI_UNSIGNED_CHAR;
}

static long base_term(const work_t *work, long index)
{
    return (index + work->round) % DISTINCT_TERMS;
}

static void fill_terms(const work_t *work, int pieces)
{
    for (long i = 0; i < (long)pieces * terms_of(work); i++) {
        long term = base_term(work, i) + work->app->rank;
        if (adds_doubles(work)) {
            ((double *)(void *)work->outgoing)[i] = (double)term;
        } else {
            ((unsigned char *)work->outgoing)[i] = (unsigned char)term;
        }
    }
}

/* The sum over the first `ranks` ranks, of one piece of their terms. */
static void check_sums(const work_t *work, long ranks, int which_piece)
{
    for (long i = 0; i < terms_of(work); i++) {
        long sum = ranks * base_term(work, (long)which_piece * terms_of(work) + i) +
                   ranks * (ranks - 1) / 2;
        if (adds_doubles(work) ? ((const double *)(void *)work->incoming)[i] != (double)sum
                               : ((const unsigned char *)work->incoming)[i] != (unsigned char)sum) {
            app_fail(work->app, "element %ld of the sum is wrong", i);
        }
    }
}

static void run_barrier(const work_t *work)
{
    (void)work;
    MPI_Barrier(MPI_COMM_WORLD);
}

static void run_bcast(const work_t *work)
{
    bool is_root = work->app->rank == 0;
    fill_pieces(work, is_root);
    MPI_Bcast(is_root ? work->outgoing : work->incoming, work->bytes, MPI_BYTE, 0, MPI_COMM_WORLD);
    check_pieces(work, !is_root, 0);
}

static void run_gather(const work_t *work)
{
    fill_pieces(work, 1);
    MPI_Gather(work->outgoing, work->bytes, MPI_BYTE, work->incoming, work->bytes, MPI_BYTE, 0,
               MPI_COMM_WORLD);
    check_pieces(work, work->app->rank == 0 ? work->app->ranks : 0, 0);
}

static void run_scatter(const work_t *work)
{
    fill_pieces(work, work->app->rank == 0 ? work->app->ranks : 0);
    MPI_Scatter(work->outgoing, work->bytes, MPI_BYTE, work->incoming, work->bytes, MPI_BYTE, 0,
                MPI_COMM_WORLD);
    check_pieces(work, 1, work->app->rank);
}

static void run_allgather(const work_t *work)
{
    fill_pieces(work, 1);
    MPI_Allgather(work->outgoing, work->bytes, MPI_BYTE, work->incoming, work->bytes, MPI_BYTE,
                  MPI_COMM_WORLD);
    check_pieces(work, work->app->ranks, 0);
}

static void run_alltoall(const work_t *work)
{
    fill_pieces(work, work->app->ranks);
    MPI_Alltoall(work->outgoing, work->bytes, MPI_BYTE, work->incoming, work->bytes, MPI_BYTE,
                 MPI_COMM_WORLD);
    check_pieces(work, work->app->ranks, work->app->rank);
}

static void run_reduce(const work_t *work)
{
    fill_terms(work, 1);
    MPI_Reduce(work->outgoing, work->incoming, terms_of(work), type_of(work), MPI_SUM, 0,
               MPI_COMM_WORLD);
    if (work->app->rank == 0) {
        check_sums(work, work->app->ranks, 0);
    }
}

static void run_allreduce(const work_t *work)
{
    fill_terms(work, 1);
    MPI_Allreduce(work->outgoing, work->incoming, terms_of(work), type_of(work), MPI_SUM,
                  MPI_COMM_WORLD);
    check_sums(work, work->app->ranks, 0);
}

static void run_reduce_scatter(const work_t *work)
{
    fill_terms(work, work->app->ranks);
    MPI_Reduce_scatter_block(work->outgoing, work->incoming, terms_of(work), type_of(work), MPI_SUM,
                             MPI_COMM_WORLD);
    check_sums(work, work->app->ranks, work->app->rank);
}

static void run_scan(const work_t *work)
{
    fill_terms(work, 1);
    MPI_Scan(work->outgoing, work->incoming, terms_of(work), type_of(work), MPI_SUM,
             MPI_COMM_WORLD);
    check_sums(work, work->app->rank + 1, 0);
}

/* Who needs a piece for every rank, in each buffer. */
typedef enum who {
    NOBODY,
    ROOT,
    EVERYBODY
} who_t;

static const struct operation {
    const char *name;
    void (*run)(const work_t *work);
    who_t sends_to_all, receives_from_all;
} operations[] = {{"barrier", run_barrier, NOBODY, NOBODY},
                  {"bcast", run_bcast, NOBODY, NOBODY},
                  {"reduce", run_reduce, NOBODY, NOBODY},
                  {"allreduce", run_allreduce, NOBODY, NOBODY},
                  {"gather", run_gather, NOBODY, ROOT},
                  {"scatter", run_scatter, ROOT, NOBODY},
                  {"allgather", run_allgather, NOBODY, EVERYBODY},
                  {"alltoall", run_alltoall, EVERYBODY, EVERYBODY},
                  {"reduce-scatter", run_reduce_scatter, EVERYBODY, NOBODY},
                  {"scan", run_scan, NOBODY, NOBODY}};

static char *allocate_pieces(const work_t *work, who_t needs_all)
{
    bool has_all = needs_all == EVERYBODY || (needs_all == ROOT && work->app->rank == 0);
    return app_allocate(work->app, has_all ? (size_t)work->app->ranks : 1, (size_t)work->bytes);
}

int main(int argc, char **argv)
{
    app_t app = app_start(&argc, &argv);
    long rounds = (long)app_number(&app, "iterations");
    const struct operation *operation = operations;
    while (!app_chose(&app, "op", operation->name)) {
        if (++operation == operations + sizeof operations / sizeof *operations) {
            app_fail(&app, "there is no operation '%s'", app_text(&app, "op"));
        }
    }
    work_t work = {.app = &app, .bytes = (int)app_number(&app, "bytes")};
    work.outgoing = allocate_pieces(&work, operation->sends_to_all);
    work.incoming = allocate_pieces(&work, operation->receives_from_all);
    for (; work.round < rounds; work.round++) {
        operation->run(&work);
    }
    orrery_metric("latency", MPI_Wtime() / (double)rounds, "s", ORRERY_MAX);
    free(work.outgoing);
    free(work.incoming);
    MPI_Finalize();
    return 0;
}
