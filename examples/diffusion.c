/* A wave of heat dies away in a periodic cube. Each rank has a block of it. In every step the
 * master thread swaps the block's six faces, all threads update it, and the ranks sum the result.
 * This is plain MPI and OpenMP, with nothing of Orrery's.
 *
 *   orrery-cc -O2 -fopenmp -o diffusion diffusion.c
 *   orrery exec -p dragonfly -n 32 --ppn 16 --threads 8 -- ./diffusion [SIZE [STEPS]] */
#include <mpi.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define TURN 6.283185307179586
#define RATE 0.125 /* the share of its heat that a point gives each neighbour in a step */
#define TOLERANCE 1e-9

enum {
    AXES = 3,
    FACES = 2 * AXES,
    DEFAULT_SIZE = 64,
    GREATEST_SIZE = 1024,
    DEFAULT_STEPS = 10,
    MOST_STEPS = 100000
};

typedef enum phase {
    HALO,
    UPDATE,
    ALLREDUCE,
    PHASES
} phase_t;

/* Along each axis, points 1 to `count` are this rank's, and those before and after are copies. */
typedef struct block {
    MPI_Comm grid;
    int size; /* of the whole cube */
    int first[AXES], count[AXES];
    int neighbours[FACES];
    MPI_Datatype faces[FACES], halos[FACES];
    double *now, *next;
} block_t;

static void fail(const char *reason)
{
    fprintf(stderr, "diffusion: %s\n", reason);
    MPI_Abort(MPI_COMM_WORLD, 1);
    exit(1);
}

static int index_of(const block_t *block, int i, int j, int k)
{
    return (i * (block->count[1] + 2) + j) * (block->count[2] + 2) + k;
}

static MPI_Datatype make_layer(const block_t *block, int axis, int position)
{
    int whole[AXES];
    int part[AXES];
    int start[AXES];
    for (int i = 0; i < AXES; i++) {
        whole[i] = block->count[i] + 2;
        part[i] = i == axis ? 1 : block->count[i];
        start[i] = i == axis ? position : 1;
    }
    MPI_Datatype layer;
    MPI_Type_create_subarray(AXES, whole, part, start, MPI_ORDER_C, MPI_DOUBLE, &layer);
    MPI_Type_commit(&layer);
    return layer;
}

static block_t make_block(int size, int ranks)
{
    block_t block = {.size = size};
    int shape[AXES] = {0};
    int periodic[AXES] = {1, 1, 1};
    int place[AXES];
    MPI_Dims_create(ranks, AXES, shape);
    if (size < shape[0]) {
        fail("the cube is too small for so many ranks; give a greater size");
    }
    MPI_Cart_create(MPI_COMM_WORLD, AXES, shape, periodic, 0, &block.grid);
    MPI_Cart_get(block.grid, AXES, shape, periodic, place);
    size_t points = 1;
    for (int axis = 0; axis < AXES; axis++) {
        block.first[axis] = size * place[axis] / shape[axis];
        block.count[axis] = size * (place[axis] + 1) / shape[axis] - block.first[axis];
        points *= (size_t)block.count[axis] + 2;
    }
    for (int axis = 0; axis < AXES; axis++) {
        int low = 2 * axis;
        int high = low + 1;
        MPI_Cart_shift(block.grid, axis, 1, &block.neighbours[low], &block.neighbours[high]);
        block.halos[low] = make_layer(&block, axis, 0);
        block.faces[low] = make_layer(&block, axis, 1);
        block.faces[high] = make_layer(&block, axis, block.count[axis]);
        block.halos[high] = make_layer(&block, axis, block.count[axis] + 1);
    }
    block.now = calloc(points, sizeof *block.now);
    block.next = calloc(points, sizeof *block.next);
    if (block.now == NULL || block.next == NULL) {
        fail("out of memory; give a smaller size");
    }
    return block;
}

/* Sets the block to a sine wave along the cube's diagonal. A step changes only its height. */
static void fill(const block_t *block, double *values, double height)
{
    double wave[AXES * GREATEST_SIZE] = {0};
    int corner = block->first[0] + block->first[1] + block->first[2];
    for (int i = 0; i < block->count[0] + block->count[1] + block->count[2]; i++) {
        wave[i] = height * sin(TURN * (corner + i) / block->size);
    }
#pragma omp parallel for collapse(2)
    for (int i = 1; i <= block->count[0]; i++) {
        for (int j = 1; j <= block->count[1]; j++) {
            for (int k = 1; k <= block->count[2]; k++) {
                values[index_of(block, i, j, k)] = wave[i + j + k - AXES];
            }
        }
    }
}

static void swap_faces(const block_t *block)
{
    MPI_Request requests[2 * FACES];
    /* The tag is the face that was sent, which is the opposite of the one that receives it. */
    for (int face = 0; face < FACES; face++) {
        MPI_Irecv(block->now, 1, block->halos[face], block->neighbours[face], face ^ 1, block->grid,
                  &requests[face]);
    }
    for (int face = 0; face < FACES; face++) {
        MPI_Isend(block->now, 1, block->faces[face], block->neighbours[face], face, block->grid,
                  &requests[FACES + face]);
    }
    MPI_Waitall(2 * FACES, requests, MPI_STATUSES_IGNORE);
}

/* Returns the sum of the new values' squares. */
static double update(block_t *block)
{
    double *now = block->now;
    double *next = block->next;
    int plane = index_of(block, 1, 0, 0);
    int row = index_of(block, 0, 1, 0);
    double squares = 0;
#pragma omp parallel for collapse(2) reduction(+ : squares)
    for (int i = 1; i <= block->count[0]; i++) {
        for (int j = 1; j <= block->count[1]; j++) {
            int start = index_of(block, i, j, 1);
            for (int at = start; at < start + block->count[2]; at++) {
                double around = now[at - plane] + now[at + plane] + now[at - row] + now[at + row] +
                                now[at - 1] + now[at + 1];
                next[at] = (1 - FACES * RATE) * now[at] + RATE * around;
                squares += next[at] * next[at];
            }
        }
    }
    block->now = next;
    block->next = now;
    return squares;
}

/* Adds the time of each phase to `times`. Returns the sum of squares over the whole cube. */
static double step(block_t *block, double times[PHASES])
{
    double start = MPI_Wtime();
    swap_faces(block);
    double swapped = MPI_Wtime();
    double squares = update(block);
    double updated = MPI_Wtime();
    MPI_Allreduce(MPI_IN_PLACE, &squares, 1, MPI_DOUBLE, MPI_SUM, block->grid);
    times[HALO] += swapped - start;
    times[UPDATE] += updated - swapped;
    times[ALLREDUCE] += MPI_Wtime() - updated;
    return squares;
}

static void check(const block_t *block, int steps, double squares)
{
    double height = pow(1 - FACES * RATE * (1 - cos(TURN / block->size)), steps);
    int wrong = !(fabs(squares / pow(block->size, AXES) - height * height / 2) < TOLERANCE);
    fill(block, block->next, height);
#pragma omp parallel for collapse(2) reduction(+ : wrong)
    for (int i = 1; i <= block->count[0]; i++) {
        for (int j = 1; j <= block->count[1]; j++) {
            int start = index_of(block, i, j, 1);
            for (int at = start; at < start + block->count[2]; at++) {
                wrong += !(fabs(block->now[at] - block->next[at]) < TOLERANCE);
            }
        }
    }
    if (wrong > 0) {
        fail("the answer is wrong");
    }
}

int main(int argc, char **argv)
{
    int level = 0;
    int rank = 0;
    int ranks = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    long size = argc > 1 ? strtol(argv[1], NULL, 10) : DEFAULT_SIZE;
    long steps = argc > 2 ? strtol(argv[2], NULL, 10) : DEFAULT_STEPS;
    if (size < 3 || size > GREATEST_SIZE || steps < 1 || steps > MOST_STEPS) {
        fail("give a size from 3 to 1024, and from 1 to 100000 steps");
    }
    block_t block = make_block((int)size, ranks);
    fill(&block, block.now, 1);

    /* A first step touches the memory and brings the ranks together, so it is not timed. */
    double untimed[PHASES] = {0};
    double times[PHASES] = {0};
    double squares = step(&block, untimed);
    for (int i = 0; i < steps; i++) {
        squares = step(&block, times);
    }
    check(&block, (int)steps + 1, squares);

    MPI_Allreduce(MPI_IN_PLACE, times, PHASES, MPI_DOUBLE, MPI_SUM, block.grid);
    if (rank == 0) {
        double scale = 1e6 / ranks / (double)steps;
        printf("The answer is right. These are the mean times of a rank in one step.\n");
        printf("halo: %.3f us\n", scale * times[HALO]);
        printf("update: %.3f us\n", scale * times[UPDATE]);
        printf("allreduce: %.3f us\n", scale * times[ALLREDUCE]);
        printf("step: %.3f us\n", scale * (times[HALO] + times[UPDATE] + times[ALLREDUCE]));
    }
    free(block.now);
    free(block.next);
    MPI_Finalize();
    return 0;
}
