/* Block-tridiagonal solves along one axis. A line crosses a row of ranks, so the lines are cut into
 * batches that follow each other along it: up to eliminate, then down to substitute. In a sweep:
 *
 *   Irecv every batch;  then for each:  Wait for it, solve it, Wait for the last Isend, Isend it on
 *
 * So a batch travels while both ranks work on others. It has 240 bytes for each line going up, and
 * 40 coming down. With p ranks in the row, a sweep lasts at least BATCHES + p - 1 batches. */
#include "adi.h"

#include <string.h>

enum {
    BATCHES = 8,
    TAG_FORWARD = 2 * AXES, /* after those of the faces */
    TAG_BACKWARD
};

typedef struct line {
    size_t stored, stored_stride; /* of its first point, in the two kinds of array */
    size_t own, own_stride;
    size_t length;
} line_t;

static line_t line_of(const adi_t *adi, int axis, int number)
{
    int inner = axis == X ? Y : X;
    int outer = axis == Z ? Y : Z;
    int at[AXES];
    at[axis] = adi->own.first[axis];
    at[inner] = adi->own.first[inner] + number % adi->own.count[inner];
    at[outer] = adi->own.first[outer] + number / adi->own.count[inner];
    return (line_t){box_index(&adi->stored, at), box_stride(&adi->stored, axis),
                    box_index(&adi->own, at), box_stride(&adi->own, axis),
                    (size_t)adi->own.count[axis]};
}

/* The block that ties a point to itself or a neighbour: weight D(point) K / D(other). 55 flops. */
static void find_block(const adi_t *adi, size_t point, size_t other, double weight,
                       vector_t block[SPECIES])
{
    for (int j = 0; j < SPECIES; j++) {
        double scale = weight / adi->capacities[other][j];
        for (int i = 0; i < SPECIES; i++) {
            block[i][j] = adi->capacities[point][i] * adi->coupling[i][j] * scale;
        }
    }
}

static inline void subtract_scaled(double *restrict to, double factor, const double *restrict from)
{
    for (int i = 0; i < SPECIES; i++) {
        to[i] -= factor * from[i];
    }
}

/* Multiplies by the block's inverse, by Gauss and Jordan's method; the block is spoilt. It is a
 * rescaled positive definite one, so needs no pivoting. 500 flops. */
static void divide(reduced_t *reduced, vector_t block[SPECIES])
{
    for (int pivot = 0; pivot < SPECIES; pivot++) {
        double inverse = 1 / block[pivot][pivot];
        for (int j = 0; j < SPECIES; j++) {
            block[pivot][j] *= inverse;
            reduced->factors[pivot][j] *= inverse;
        }
        reduced->values[pivot] *= inverse;
        for (int i = 0; i < SPECIES; i++) {
            if (i != pivot) {
                double factor = block[i][pivot];
                subtract_scaled(block[i], factor, block[pivot]);
                subtract_scaled(reduced->factors[i], factor, reduced->factors[pivot]);
                reduced->values[i] -= factor * reduced->values[pivot];
            }
        }
    }
}

static void eliminate(const adi_t *adi, line_t line, int number)
{
    const reduced_t *before = &adi->forward_in[number];
    for (size_t step = 0; step < line.length; step++) {
        size_t point = line.stored + step * line.stored_stride;
        reduced_t *reduced = &adi->reduced[line.own + step * line.own_stride];
        vector_t lower[SPECIES];
        vector_t diagonal[SPECIES];
        find_block(adi, point, point - line.stored_stride, -1, lower);
        find_block(adi, point, point, 2, diagonal);
        find_block(adi, point, point + line.stored_stride, -1, reduced->factors);
        for (int i = 0; i < SPECIES; i++) { /* 305 flops */
            diagonal[i][i] += 1;
            reduced->values[i] = adi->changes[point][i];
            for (int j = 0; j < SPECIES; j++) {
                subtract_scaled(diagonal[i], lower[i][j], before->factors[j]);
                reduced->values[i] -= lower[i][j] * before->values[j];
            }
        }
        divide(reduced, diagonal);
        before = reduced;
    }
    adi->forward_out[number] = *before;
}

static void substitute(const adi_t *adi, line_t line, int number)
{
    const double *after = adi->backward_in[number];
    for (size_t step = line.length; step-- > 0;) {
        const reduced_t *reduced = &adi->reduced[line.own + step * line.own_stride];
        double *change = adi->changes[line.stored + step * line.stored_stride];
        for (int i = 0; i < SPECIES; i++) {
            change[i] = reduced->values[i];
            for (int j = 0; j < SPECIES; j++) {
                change[i] -= reduced->factors[i][j] * after[j];
            }
        }
        after = change;
    }
    memcpy(adi->backward_out[number], after, sizeof(vector_t));
}

typedef struct sweep {
    int direction, tag;
    double *incoming, *outgoing;
    int width; /* doubles for each line */
    double flops, bytes;
    void (*solve)(const adi_t *adi, line_t line, int number);
} sweep_t;

static void run_sweep(const adi_t *adi, int axis, sweep_t sweep)
{
    int length = adi->own.count[axis];
    int lines = (int)box_points(&adi->own) / length;
    int batches = lines < BATCHES ? lines : BATCHES;
    int source = adi_neighbour(adi, axis, -sweep.direction);
    int target = adi_neighbour(adi, axis, sweep.direction);
    MPI_Request receives[BATCHES];
    MPI_Request send = MPI_REQUEST_NULL;
    for (int batch = 0; batch < batches; batch++) {
        int first = part_start(lines, batches, batch);
        int count = part_start(lines, batches, batch + 1) - first;
        MPI_Irecv(sweep.incoming + first * sweep.width, count * sweep.width, MPI_DOUBLE, source,
                  sweep.tag, MPI_COMM_WORLD, &receives[batch]);
    }
    if (source == MPI_PROC_NULL && adi->nas->is_real) { /* nothing changes beyond the surface */
        memset(sweep.incoming, 0, (size_t)(lines * sweep.width) * sizeof(double));
    }
    for (int batch = 0; batch < batches; batch++) {
        int first = part_start(lines, batches, batch);
        int count = part_start(lines, batches, batch + 1) - first;
        MPI_Wait(&receives[batch], MPI_STATUS_IGNORE);
        if (nas_work(adi->nas, (size_t)count * (size_t)length, sweep.flops, sweep.bytes)) {
            for (int number = first; number < first + count; number++) {
                sweep.solve(adi, line_of(adi, axis, number), number);
            }
        }
        MPI_Wait(&send, MPI_STATUS_IGNORE);
        MPI_Isend(sweep.outgoing + first * sweep.width, count * sweep.width, MPI_DOUBLE, target,
                  sweep.tag, MPI_COMM_WORLD, &send);
    }
    MPI_Wait(&send, MPI_STATUS_IGNORE);
}

void adi_solve_lines(const adi_t *adi, int axis)
{
    run_sweep(adi, axis,
              (sweep_t){1, TAG_FORWARD, (double *)adi->forward_in, (double *)adi->forward_out,
                        sizeof(reduced_t) / sizeof(double), ELIMINATE_FLOPS,
                        sizeof(reduced_t) + 2 * sizeof(vector_t), eliminate});
    run_sweep(adi, axis,
              (sweep_t){-1, TAG_BACKWARD, (double *)adi->backward_in, (double *)adi->backward_out,
                        SPECIES, SUBSTITUTE_FLOPS, sizeof(reduced_t) + sizeof(vector_t),
                        substitute});
}
