/* NAS CG: inverse iteration towards a sparse matrix's least eigenvalue, with conjugate gradients
 * for each solve. Ranks form a grid that is square, or twice as wide as it is tall. A vector is cut
 * into one piece for each column, and every row holds a copy.
 *
 *   product:      rank <-> rank xor 1, 2, ... along the row, summing a piece;
 *                 then rank <-> its mirror image, which has summed the piece of this column
 *   dot product:  rank <-> rank xor 1, 2, ... along the row, 8 bytes
 *
 * Every exchange is Irecv, Send, Wait, with no work between. */
#include "cg_matrix.h"

#include <math.h>

#define TOLERANCE 1e-10

enum {
    STEPS = 25
};

static const struct problem {
    int order, draws, iterations;
    double shift, zeta;
} problems[CLASSES] = {{1400, 7, 15, 10, 8.5971775078648},
                       {7000, 8, 15, 12, 10.362595087124},
                       {14000, 11, 15, 20, 17.130235054029},
                       {75000, 13, 75, 60, 22.712745482631}};

typedef struct cg {
    nas_t *nas;
    int width;          /* of the grid */
    int pieces_per_row; /* 1 or 2 */
    matrix_t matrix;
    size_t length;             /* of this rank's piece */
    double *x, *z, *p, *q, *r; /* as usual, for A z = x */
    double *partial, *incoming;
} cg_t;

static span_t pieces(const cg_t *cg, int first, int count)
{
    int start = part_start(cg->matrix.order, cg->width, first);
    return (span_t){start, part_start(cg->matrix.order, cg->width, first + count) - start};
}

/* Which piece of a product a rank sums. */
static int summed_by(const cg_t *cg, int rank)
{
    return rank / cg->width * cg->pieces_per_row + rank % cg->pieces_per_row;
}

static cg_t set_up(nas_t *nas, const struct problem *problem)
{
    int width = 1 << (log2_of(nas->app.ranks) + 1) / 2;
    cg_t cg = {
        .nas = nas,
        .width = width,
        .pieces_per_row = width * width / nas->app.ranks,
        .matrix = {.order = problem->order, .draws = problem->draws, .shift = problem->shift}};
    cg.matrix.rows = pieces(&cg, nas->app.rank / width * cg.pieces_per_row, cg.pieces_per_row);
    cg.matrix.columns = pieces(&cg, nas->app.rank % width, 1);
    cg.length = (size_t)cg.matrix.columns.count;
    double **vectors[] = {&cg.x, &cg.z, &cg.p, &cg.q, &cg.r};
    for (size_t i = 0; i < sizeof vectors / sizeof *vectors; i++) {
        *vectors[i] = nas_array(nas, cg.length, sizeof(double));
    }
    cg.partial = nas_array(nas, (size_t)cg.matrix.rows.count, sizeof(double));
    cg.incoming = nas_array(nas, (size_t)cg.matrix.rows.count, sizeof(double));
    matrix_build(nas, &cg.matrix);
    return cg;
}

static void exchange(int peer, const double *from, int sent, double *to, int received)
{
    MPI_Request request;
    MPI_Irecv(to, received, MPI_DOUBLE, peer, 0, MPI_COMM_WORLD, &request);
    MPI_Send(from, sent, MPI_DOUBLE, peer, 0, MPI_COMM_WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

/* to = a + factor b */
static void add_scaled(const cg_t *cg, size_t length, double *to, const double *a, double factor,
                       const double *b)
{
    if (nas_work(cg->nas, length, 2, 3 * sizeof(double))) {
        for (size_t i = 0; i < length; i++) {
            to[i] = a[i] + factor * b[i];
        }
    }
}

static void scale(const cg_t *cg, double *to, double factor, const double *from)
{
    if (nas_work(cg->nas, cg->length, 1, 2 * sizeof(double))) {
        for (size_t i = 0; i < cg->length; i++) {
            to[i] = factor * from[i];
        }
    }
}

static void fill(const cg_t *cg, double *to, double value)
{
    if (nas_work(cg->nas, cg->length, 0, sizeof(double))) {
        for (size_t i = 0; i < cg->length; i++) {
            to[i] = value;
        }
    }
}

static void multiply(const cg_t *cg, const double *vector, double *product)
{
    int rank = cg->nas->app.rank;
    span_t own = pieces(cg, summed_by(cg, rank), 1);
    double *sum = cg->partial + (own.first - cg->matrix.rows.first);
    matrix_multiply(cg->nas, &cg->matrix, vector, cg->width > 1 ? cg->partial : product);
    for (int distance = 1; distance < cg->width; distance *= 2) {
        span_t other = pieces(cg, summed_by(cg, rank ^ distance), 1);
        exchange(rank ^ distance, cg->partial + (other.first - cg->matrix.rows.first), other.count,
                 cg->incoming, own.count);
        add_scaled(cg, (size_t)own.count, sum, sum, 1, cg->incoming);
    }
    if (cg->width > 1) {
        int mirror = rank % cg->width / cg->pieces_per_row * cg->width + summed_by(cg, rank);
        exchange(mirror, sum, own.count, product, cg->matrix.columns.count);
    }
}

static double own_dot(const cg_t *cg, const double *a, const double *b)
{
    if (!nas_work(cg->nas, cg->length, 2, (a == b ? 1 : 2) * sizeof(double))) {
        return 1; /* anything that can be divided by */
    }
    double sum = 0;
    for (size_t i = 0; i < cg->length; i++) {
        sum += a[i] * b[i];
    }
    return sum;
}

/* Of one or two numbers. */
static void sum_along_row(const cg_t *cg, double *sums, int count)
{
    for (int distance = 1; distance < cg->width; distance *= 2) {
        double others[2];
        exchange(cg->nas->app.rank ^ distance, sums, count, others, count);
        for (int i = 0; i < count; i++) {
            sums[i] += others[i];
        }
    }
}

static double dot(const cg_t *cg, const double *a, const double *b)
{
    double sum = own_dot(cg, a, b);
    sum_along_row(cg, &sum, 1);
    return sum;
}

static void solve(const cg_t *cg)
{
    fill(cg, cg->z, 0);
    scale(cg, cg->r, 1, cg->x);
    scale(cg, cg->p, 1, cg->x);
    double rho = dot(cg, cg->r, cg->r);
    for (int step = 0; step < STEPS; step++) {
        multiply(cg, cg->p, cg->q);
        double alpha = rho / dot(cg, cg->p, cg->q);
        add_scaled(cg, cg->length, cg->z, cg->z, alpha, cg->p);
        add_scaled(cg, cg->length, cg->r, cg->r, -alpha, cg->q);
        double last_rho = rho;
        rho = dot(cg, cg->r, cg->r);
        add_scaled(cg, cg->length, cg->p, cg->r, rho / last_rho, cg->p);
    }
    /* The residual's norm is part of the benchmark's work, though NPB only prints it. */
    multiply(cg, cg->z, cg->r);
    add_scaled(cg, cg->length, cg->r, cg->x, -1, cg->r);
    dot(cg, cg->r, cg->r);
}

/* Returns the estimate of the eigenvalue. */
static double iterate(const cg_t *cg)
{
    solve(cg);
    double sums[2];
    sums[0] = own_dot(cg, cg->x, cg->z);
    sums[1] = own_dot(cg, cg->z, cg->z);
    sum_along_row(cg, sums, 2);
    scale(cg, cg->x, 1 / sqrt(sums[1]), cg->z);
    return cg->matrix.shift + 1 / sums[0];
}

int main(int argc, char **argv)
{
    nas_t nas = nas_start(&argc, &argv);
    const struct problem *problem = &problems[nas.class];
    cg_t cg = set_up(&nas, problem);
    fill(&cg, cg.x, 1);
    iterate(&cg);
    fill(&cg, cg.x, 1);

    double zeta = 0;
    nas_start_timer(&nas);
    for (int iteration = 0; iteration < problem->iterations; iteration++) {
        zeta = iterate(&cg);
    }
    nas_stop_timer(&nas);

    nas_verify(&nas, "zeta", zeta / problem->zeta - 1, TOLERANCE);
    int per_row = problem->draws * (problem->draws + 1);
    nas_finish(&nas, 2.0 * problem->iterations * problem->order *
                         (3 + per_row + STEPS * (5 + per_row) + 3));
    return 0;
}
