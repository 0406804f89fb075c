/* NAS MG: V-cycles for Poisson's equation on a periodic cube, with ten positive and ten negative
 * charges. Ghosts are exchanged after each restriction, residual and smoothing. */
#include "mg_level.h"

#include <math.h>
#include <string.h>

#define TOLERANCE 1e-8

enum {
    CHARGES = 10,
    MOST_LEVELS = 8,
    LONGEST_ROW = (1 << MOST_LEVELS) + 2
};

/* The weights of the 27 points round one, and the flops that those other than zero need. */
typedef struct stencil {
    double centre, face, edge, corner;
    int flops;
} stencil_t;

static const stencil_t minus_operator = {8.0 / 3, 0, -1.0 / 6, -1.0 / 12, 15};
static const stencil_t restriction = {1.0 / 2, 1.0 / 4, 1.0 / 8, 1.0 / 16, 24};
static const stencil_t small_smoother = {-3.0 / 8, 1.0 / 32, -1.0 / 64, 0, 16};
static const stencil_t large_smoother = {-3.0 / 17, 1.0 / 33, -1.0 / 61, 0, 16};

static const struct problem {
    int levels, cycles; /* the finest edge is 2^levels, and the coarsest 2 */
    const stencil_t *smoother;
    double norm;
} problems[CLASSES] = {{5, 4, &small_smoother, 5.307707005734e-5},
                       {7, 4, &small_smoother, 6.467329375339e-6},
                       {8, 4, &small_smoother, 2.433365309069e-6},
                       {8, 20, &large_smoother, 1.800564401355e-6}};

typedef struct mg {
    nas_t *nas;
    const stencil_t *smoother;
    level_t levels[MOST_LEVELS]; /* the finest first */
    int count;
    double *charges;
} mg_t;

/* A row along x, with the sums of the four rows that touch it and of the four diagonal ones. */
typedef struct row {
    const double *own;
    double beside[LONGEST_ROW], diagonal[LONGEST_ROW];
} row_t;

static void row_gather(row_t *row, const level_t *level, const double *array, int y, int z)
{
    const box_t *box = &level->stored;
    ptrdiff_t north = (ptrdiff_t)box_stride(box, Y);
    ptrdiff_t up = (ptrdiff_t)box_stride(box, Z);
    row->own = array + box_index(box, (int[AXES]){box->first[X], y, z});
    for (int i = 0; i < box->count[X]; i++) {
        const double *at = row->own + i;
        row->beside[i] = at[-north] + at[north] + at[-up] + at[up];
        row->diagonal[i] = at[-north - up] + at[north - up] + at[up - north] + at[north + up];
    }
}

static inline double row_weigh(const row_t *row, stencil_t stencil, int i)
{
    return stencil.centre * row->own[i] +
           stencil.face * (row->own[i - 1] + row->own[i + 1] + row->beside[i]) +
           stencil.edge * (row->beside[i - 1] + row->beside[i + 1] + row->diagonal[i]) +
           stencil.corner * (row->diagonal[i - 1] + row->diagonal[i + 1]);
}

/* The first of each of the level's own rows. */
static box_t row_starts(const level_t *level)
{
    return box_slice(level->own, X, level->own.first[X], !level_is_idle(level));
}

/* to = base + stencil(from) */
static void add_stencil(const level_t *level, double *to, const double *base, stencil_t stencil,
                        const double *from)
{
    if (nas_work(level->nas, box_points(&level->own), stencil.flops, 3 * sizeof(double))) {
        box_t starts = row_starts(level);
        row_t row = {0};
        BOX_FOR_EACH (at, starts) {
            row_gather(&row, level, from, at[Y], at[Z]);
            size_t point = box_index(&level->stored, at);
            for (int i = 1; i <= level->own.count[X]; i++, point++) {
                to[point] = base[point] + row_weigh(&row, stencil, i);
            }
        }
    }
    level_exchange(level, to);
}

static void restrict_residual(const level_t *fine, const level_t *coarse)
{
    if (nas_work(fine->nas, box_points(&coarse->own), restriction.flops, 9 * sizeof(double))) {
        box_t starts = row_starts(coarse);
        row_t row = {0};
        BOX_FOR_EACH (at, starts) {
            row_gather(&row, fine, fine->r, 2 * at[Y] + 1, 2 * at[Z] + 1);
            double *to = coarse->r + box_index(&coarse->stored, at);
            for (int i = 0; i < coarse->own.count[X]; i++) {
                to[i] = row_weigh(&row, restriction, 2 * (at[X] + i) + 1 - fine->stored.first[X]);
            }
        }
    }
    level_exchange(coarse, coarse->r);
}

/* The coarse points on either side of a fine one, from -1 on; they coincide for an odd one. */
static inline int coarse_beside(int fine, int side)
{
    return (fine + 3 + side) / 2 - 2;
}

/* Adds the coarse correction to the ghosts too, so that no exchange need follow. */
static void prolong(const level_t *coarse, const level_t *fine)
{
    level_wake_idle(coarse, fine);
    if (level_is_idle(fine) ||
        !nas_work(fine->nas, box_points(&fine->stored), 3, (2 + 1.0 / 8) * sizeof(double))) {
        return;
    }
    int first = coarse->stored.first[X];
    box_t starts = box_slice(fine->stored, X, fine->stored.first[X], 1);
    BOX_FOR_EACH (at, starts) {
        const double *rows[4];
        for (int i = 0; i < 4; i++) {
            int start[AXES] = {first, coarse_beside(at[Y], i % 2), coarse_beside(at[Z], i / 2)};
            rows[i] = coarse->u + box_index(&coarse->stored, start);
        }
        double sums[LONGEST_ROW];
        for (int i = 0; i < coarse->stored.count[X]; i++) {
            sums[i] = rows[0][i] + rows[1][i] + rows[2][i] + rows[3][i];
        }
        double *to = fine->u + box_index(&fine->stored, at);
        for (int x = at[X]; x < box_end(&fine->stored, X); x++) {
            *to++ += (sums[coarse_beside(x, 0) - first] + sums[coarse_beside(x, 1) - first]) / 8;
        }
    }
}

static void clear_solution(const level_t *level)
{
    if (!level_is_idle(level) &&
        nas_work(level->nas, box_points(&level->stored), 0, sizeof(double))) {
        memset(level->u, 0, box_points(&level->stored) * sizeof(double));
    }
}

static void find_residual(const mg_t *mg, const level_t *level)
{
    add_stencil(level, level->r, level == mg->levels ? mg->charges : level->r, minus_operator,
                level->u);
}

static void run_cycle(const mg_t *mg)
{
    for (int i = 1; i < mg->count; i++) {
        restrict_residual(&mg->levels[i - 1], &mg->levels[i]);
    }
    for (int i = mg->count - 1; i >= 0; i--) {
        const level_t *level = &mg->levels[i];
        if (i > 0) {
            clear_solution(level);
        }
        if (i < mg->count - 1) {
            prolong(level + 1, level);
            find_residual(mg, level);
        }
        add_stencil(level, level->u, level->u, *mg->smoother, level->r);
    }
    find_residual(mg, mg->levels);
}

/* The greatest residual is part of the benchmark's work, though NPB only prints it. */
static double residual_norm(const level_t *level)
{
    double own[2] = {0, 0};
    if (nas_work(level->nas, box_points(&level->own), 4, sizeof(double))) {
        BOX_FOR_EACH (at, level->own) {
            double size = fabs(level->r[box_index(&level->stored, at)]);
            own[0] = size > own[0] ? size : own[0];
            own[1] += size * size;
        }
    }
    double greatest = 0;
    double squares = 0;
    MPI_Allreduce(&own[0], &greatest, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    MPI_Allreduce(&own[1], &squares, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return sqrt(squares / pow(level->edge, AXES));
}

typedef struct candidate {
    double score;
    size_t point;
} candidate_t;

/* Keeps the best, in falling order. */
static void consider(candidate_t best[CHARGES], candidate_t candidate)
{
    for (int i = CHARGES - 1; i >= 0 && candidate.score > best[i].score; i--) {
        best[i + (i < CHARGES - 1)] = best[i];
        best[i] = candidate;
    }
}

/* Each point gets a draw, and no two are equal. The greatest get +1, and the least -1. */
static void place_charges(const mg_t *mg)
{
    const level_t *level = mg->levels;
    candidate_t best[2][CHARGES] = {0};
    if (nas_work(mg->nas, box_points(&level->own), RANDOM_FLOPS + 3, 0)) {
        box_t whole = {{0}, {level->edge, level->edge, level->edge}};
        uint64_t state = 0;
        BOX_FOR_EACH (at, level->own) {
            if (at[X] == level->own.first[X]) {
                state = random_skip(RANDOM_SEED, box_index(&whole, at));
            }
            double draw = random_draw(&state);
            consider(best[0], (candidate_t){draw, box_index(&level->stored, at)});
            consider(best[1], (candidate_t){1 - draw, box_index(&level->stored, at)});
        }
    }
    for (int kind = 0; kind < 2; kind++) {
        const candidate_t *next = best[kind];
        for (int charge = 0; charge < CHARGES; charge++) {
            double winner = 0;
            MPI_Allreduce(&next->score, &winner, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
            if (mg->nas->is_real && next->score == winner) {
                mg->charges[next++->point] = kind == 0 ? 1 : -1;
            }
        }
    }
}

int main(int argc, char **argv)
{
    nas_t nas = nas_start(&argc, &argv);
    const struct problem *problem = &problems[nas.class];
    mg_t mg = {.nas = &nas, .smoother = problem->smoother, .count = problem->levels};
    for (int i = 0; i < mg.count; i++) {
        mg.levels[i] = level_new(&nas, 1 << (mg.count - i));
    }
    const level_t *finest = mg.levels;
    mg.charges = nas_array(&nas, box_points(&finest->stored), sizeof(double));
    place_charges(&mg);
    find_residual(&mg, finest);
    run_cycle(&mg);
    clear_solution(finest);

    nas_start_timer(&nas);
    find_residual(&mg, finest);
    residual_norm(finest);
    for (int cycle = 0; cycle < problem->cycles; cycle++) {
        run_cycle(&mg);
    }
    double norm = residual_norm(finest);
    nas_stop_timer(&nas);

    nas_verify(&nas, "the residual's norm", norm / problem->norm - 1, TOLERANCE);
    nas_finish(&nas, 58 * problem->cycles * pow(finest->edge, AXES));
    return 0;
}
