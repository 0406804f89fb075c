/* A line solver in the manner of NAS BT, on its grids. It is not an NPB code.
 *
 * Five coupled species diffuse in a cube whose surface is held at zero. Their amounts are u = D w,
 * where the capacities D differ for each point and species, and dw/dt = K laplace(w). With L_x for
 * -dt D K (second difference along x) / D, a step by alternating directions is
 *
 *   (I + L_x) (I + L_y) (I + L_z) change = -(L_x + L_y + L_z) u
 *
 * The right side takes Irecv and Isend of six faces, the inner points, Waitall, and the rest. Then
 * come the three solves of adi_lines.c.
 *
 * If w is an eigenvector of K times a sine along each axis, a step only scales it. The start is a
 * sum of five such modes, so the exact result of the discrete scheme is known. */
#include "adi.h"

#include <math.h>

#define TOLERANCE 1e-11
#define DURATION 0.01 /* of all steps, in a unit cube: the modes keep from 3% to 60% */

enum {
    FACES = 2 * AXES,
    RIGHT_SIDE_FLOPS = SPECIES * (2 * (FACES + 1) + 2 * SPECIES + 1),
    STEP_FLOPS = RIGHT_SIDE_FLOPS + AXES * (ELIMINATE_FLOPS + SUBSTITUTE_FLOPS) + SPECIES,
    EXACT_FLOPS = SPECIES * (AXES * 23 + 2 * SPECIES + 1) /* a sine counts as 20 */
};

static const struct problem {
    int edge, steps;
} problems[CLASSES] = {{12, 20}, {24, 20}, {64, 50}, {102, 50}};

/* Each mode's eigenvalue of K, and its half waves along each axis. */
static const struct mode {
    double diffusivity;
    int waves[AXES];
} modes[SPECIES] = {
    {1.75, {1, 1, 1}}, {1.5, {2, 1, 1}}, {1.25, {1, 3, 2}}, {1, {3, 2, 1}}, {2, {1, 1, 4}}};

typedef struct face {
    int peer;
    box_t inside, outside;
    double *outgoing, *incoming;
} face_t;

/* The eigenvectors are the rows of a reflection, so they are orthonormal and K is full. */
static double eigenvector(int mode, int species)
{
    return (mode == species) - 2.0 / SPECIES;
}

/* In units of the grid's spacing, squared. */
static double time_step(const struct problem *problem)
{
    return DURATION * (problem->edge + 1) * (problem->edge + 1) / problem->steps;
}

static double wave_angle(const struct problem *problem, int mode, int axis)
{
    return M_PI * modes[mode].waves[axis] / (problem->edge + 1);
}

static void find_amplitudes(const struct problem *problem, int steps, vector_t amplitudes)
{
    for (int mode = 0; mode < SPECIES; mode++) {
        double sum = 0;
        double product = 1;
        for (int axis = X; axis < AXES; axis++) {
            double eigenvalue = time_step(problem) * modes[mode].diffusivity *
                                (2 - 2 * cos(wave_angle(problem, mode, axis)));
            sum += eigenvalue;
            product *= 1 + eigenvalue;
        }
        amplitudes[mode] = pow(1 - sum / product, steps);
    }
}

/* Sets the rank's own points of an array to u as it is after some steps. */
static void find_exact(const adi_t *adi, const struct problem *problem, int steps, vector_t *to)
{
    if (!nas_work(adi->nas, box_points(&adi->own), EXACT_FLOPS, 2 * sizeof(vector_t))) {
        return;
    }
    vector_t amplitudes;
    find_amplitudes(problem, steps, amplitudes);
    BOX_FOR_EACH (at, adi->own) {
        size_t point = box_index(&adi->stored, at);
        vector_t sum = {0};
        for (int mode = 0; mode < SPECIES; mode++) {
            double height = amplitudes[mode];
            for (int axis = X; axis < AXES; axis++) {
                height *= sin(wave_angle(problem, mode, axis) * (at[axis] + 1));
            }
            for (int i = 0; i < SPECIES; i++) {
                sum[i] += height * eigenvector(mode, i);
            }
        }
        for (int i = 0; i < SPECIES; i++) {
            to[point][i] = adi->capacities[point][i] * sum[i];
        }
    }
}

/* Any positive capacities would do; these make neighbouring lines' matrices differ. */
static void set_coefficients(adi_t *adi, const struct problem *problem)
{
    for (int i = 0; i < SPECIES; i++) {
        for (int j = 0; j < SPECIES; j++) {
            for (int mode = 0; mode < SPECIES; mode++) {
                adi->coupling[i][j] += time_step(problem) * modes[mode].diffusivity *
                                       eigenvector(mode, i) * eigenvector(mode, j);
            }
        }
    }
    if (nas_work(adi->nas, box_points(&adi->stored) * SPECIES, 10, sizeof(double))) {
        BOX_FOR_EACH (at, adi->stored) {
            for (int i = 0; i < SPECIES; i++) {
                adi->capacities[box_index(&adi->stored, at)][i] =
                    1 + (double)((3 * at[X] + 5 * at[Y] + 7 * at[Z] + 11 * i) % 31) / 31;
            }
        }
    }
}

static adi_t set_up(nas_t *nas, const struct problem *problem)
{
    adi_t adi = {.nas = nas, .grid = grid_of(&nas->app)};
    adi.own = grid_share(&adi.grid, problem->edge);
    adi.stored = box_grow(adi.own, 1);
    adi.amounts = nas_array(nas, box_points(&adi.stored), sizeof(vector_t));
    adi.capacities = nas_array(nas, box_points(&adi.stored), sizeof(vector_t));
    adi.changes = nas_array(nas, box_points(&adi.stored), sizeof(vector_t));
    adi.reduced = nas_array(nas, box_points(&adi.own), sizeof(reduced_t));
    size_t longest = (size_t)(problem->edge / adi.grid.sides[X]) + 1; /* x is cut least */
    adi.forward_in = nas_array(nas, longest * longest, sizeof(reduced_t));
    adi.forward_out = nas_array(nas, longest * longest, sizeof(reduced_t));
    adi.backward_in = nas_array(nas, longest * longest, sizeof(vector_t));
    adi.backward_out = nas_array(nas, longest * longest, sizeof(vector_t));
    set_coefficients(&adi, problem);
    find_exact(&adi, problem, 0, adi.amounts);
    return adi;
}

/* Faces are numbered lower, then upper, for each axis. One on the cube's surface is empty. */
static face_t face_new(const adi_t *adi, int number)
{
    int axis = number / 2;
    int direction = number % 2 == 0 ? -1 : 1;
    int layer = direction < 0 ? adi->own.first[axis] : box_end(&adi->own, axis) - 1;
    face_t face = {.peer = adi_neighbour(adi, axis, direction)};
    if (face.peer != MPI_PROC_NULL) {
        face.inside = box_slice(adi->own, axis, layer, 1);
        face.outside = box_slice(adi->own, axis, layer + direction, 1);
    }
    face.outgoing = nas_array(adi->nas, box_points(&face.inside), sizeof(vector_t));
    face.incoming = nas_array(adi->nas, box_points(&face.inside), sizeof(vector_t));
    return face;
}

static void find_right_side_at(const adi_t *adi, size_t point)
{
    vector_t differences;
    for (int i = 0; i < SPECIES; i++) {
        differences[i] = -FACES * adi->amounts[point][i] / adi->capacities[point][i];
        for (int axis = X; axis < AXES; axis++) {
            size_t below = point - box_stride(&adi->stored, axis);
            size_t above = point + box_stride(&adi->stored, axis);
            differences[i] += adi->amounts[below][i] / adi->capacities[below][i] +
                              adi->amounts[above][i] / adi->capacities[above][i];
        }
    }
    for (int i = 0; i < SPECIES; i++) {
        double sum = 0;
        for (int j = 0; j < SPECIES; j++) {
            sum += adi->coupling[i][j] * differences[j];
        }
        adi->changes[point][i] = adi->capacities[point][i] * sum;
    }
}

/* For the points of a box that lie outside a hole in it. */
static void find_right_side_in(const adi_t *adi, box_t box, box_t hole)
{
    if (nas_work(adi->nas, box_points(&box) - box_points(&hole), RIGHT_SIDE_FLOPS,
                 3 * sizeof(vector_t))) {
        BOX_FOR_EACH (at, box) {
            if (!box_contains(&hole, at)) {
                find_right_side_at(adi, box_index(&adi->stored, at));
            }
        }
    }
}

static void find_right_side(const adi_t *adi, const face_t faces[FACES])
{
    MPI_Request requests[2 * FACES];
    double *amounts = (double *)adi->amounts;
    for (int i = 0; i < FACES; i++) {
        MPI_Irecv(faces[i].incoming, (int)box_points(&faces[i].outside) * SPECIES, MPI_DOUBLE,
                  faces[i].peer, i ^ 1, MPI_COMM_WORLD, &requests[i]);
    }
    for (int i = 0; i < FACES; i++) {
        box_t part = faces[i].inside;
        box_copy(adi->nas, faces[i].outgoing, part, amounts, adi->stored, part, SPECIES);
        MPI_Isend(faces[i].outgoing, (int)box_points(&part) * SPECIES, MPI_DOUBLE, faces[i].peer, i,
                  MPI_COMM_WORLD, &requests[FACES + i]);
    }
    box_t inner = box_grow(adi->own, -1);
    find_right_side_in(adi, inner, (box_t){0});
    MPI_Waitall(2 * FACES, requests, MPI_STATUSES_IGNORE);
    for (int i = 0; i < FACES; i++) {
        box_t part = faces[i].outside;
        box_copy(adi->nas, amounts, adi->stored, faces[i].incoming, part, part, SPECIES);
    }
    find_right_side_in(adi, adi->own, inner);
}

/* amounts += factor changes */
static void add_changes(const adi_t *adi, double factor)
{
    if (nas_work(adi->nas, box_points(&adi->own), SPECIES, 3 * sizeof(vector_t))) {
        BOX_FOR_EACH (at, adi->own) {
            size_t point = box_index(&adi->stored, at);
            for (int i = 0; i < SPECIES; i++) {
                adi->amounts[point][i] += factor * adi->changes[point][i];
            }
        }
    }
}

static void verify(const adi_t *adi, const struct problem *problem)
{
    find_exact(adi, problem, problem->steps, adi->changes);
    add_changes(adi, -1);
    if (nas_work(adi->nas, box_points(&adi->own), SPECIES, sizeof(vector_t))) {
        BOX_FOR_EACH (at, adi->own) {
            for (int i = 0; i < SPECIES; i++) {
                nas_verify(adi->nas, "an amount", adi->amounts[box_index(&adi->stored, at)][i],
                           TOLERANCE);
            }
        }
    }
}

int main(int argc, char **argv)
{
    nas_t nas = nas_start(&argc, &argv);
    const struct problem *problem = &problems[nas.class];
    adi_t adi = set_up(&nas, problem);
    face_t faces[FACES];
    for (int i = 0; i < FACES; i++) {
        faces[i] = face_new(&adi, i);
    }

    nas_start_timer(&nas);
    for (int step = 0; step < problem->steps; step++) {
        find_right_side(&adi, faces);
        for (int axis = X; axis < AXES; axis++) {
            adi_solve_lines(&adi, axis);
        }
        add_changes(&adi, 1);
    }
    nas_stop_timer(&nas);

    verify(&adi, problem);
    nas_finish(&nas, (double)STEP_FLOPS * problem->steps * pow(problem->edge, AXES));
    return 0;
}
