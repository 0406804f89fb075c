/* NAS FT: solves the heat equation on a periodic box in Fourier space. Each step damps the modes,
 * transforms them back, and reduces a checksum of 16 bytes to rank 0. */
#include "ft_transform.h"

#include <math.h>

#define DIFFUSIVITY 1e-6
#define TOLERANCE 1e-12

enum {
    MOST_STEPS = 20,
    LONGEST_SIDE = 512,
    CHECKSUM_POINTS = 1024
};

/* clang-format off */
static const struct problem {
    int sides[AXES];
    int steps;
    complex_t checksums[MOST_STEPS];
} problems[CLASSES] = {
    {{64, 64, 64}, 6,
     {{554.6087004964, 484.5363331978}, {554.6385409189, 486.5304269511},
      {554.6148406171, 488.3910722336}, {554.5423607415, 490.1273169046},
      {554.4255039624, 491.7475857993}, {554.2683411902, 493.2597244941}}},
    {{128, 128, 32}, 6,
     {{567.3612178944, 529.3246849175}, {563.1436885271, 528.2149986629},
      {559.4024089970, 527.0996558037}, {556.0698047020, 526.0027904925},
      {553.0898991250, 524.9400845633}, {550.4159734538, 523.9212247086}}},
    {{256, 256, 128}, 6,
     {{504.6735008193, 511.4047905510}, {505.9412319734, 509.8809666433},
      {506.9376896287, 509.8144042213}, {507.7892868474, 510.1336130759},
      {508.5233095391, 510.4914655194}, {509.1487099959, 510.7917842803}}},
    {{512, 256, 256}, 20,
     {{517.7643571579, 507.7803458597}, {515.4521291263, 508.8249431599},
      {514.6409228649, 509.6208912659}, {514.2378756213, 510.1023387619},
      {513.9626667737, 510.3976610617}, {513.7423460082, 510.5948019802},
      {513.5547056878, 510.7404165783}, {513.3910925466, 510.8576573661},
      {513.2470705390, 510.9577278523}, {513.1197729984, 511.0460304483},
      {513.0070319283, 511.1252433800}, {512.9070537032, 511.1968077718},
      {512.8182883502, 511.2616233064}, {512.7393733383, 511.3203605551},
      {512.6691062020, 511.3735928093}, {512.6064276004, 511.4218460548},
      {512.5504076570, 511.4656139760}, {512.5002331720, 511.5053595966},
      {512.4551951846, 511.5415130407}, {512.4146770029, 511.5744692211}}}};
/* clang-format on */

static box_t whole_box(const struct problem *problem)
{
    return (box_t){{0}, {problem->sides[X], problem->sides[Y], problem->sides[Z]}};
}

/* A rank's points are one run of the whole box, since it has whole planes or a part of one. */
static void draw_points(const transform_t *transform, const struct problem *problem)
{
    if (!nas_work(transform->nas, transform->points, 2 * RANDOM_FLOPS, sizeof(complex_t))) {
        return;
    }
    box_t whole = whole_box(problem);
    uint64_t state = random_skip(RANDOM_SEED, 2 * box_index(&whole, transform->pencils[X].first));
    for (size_t i = 0; i < transform->points; i++) {
        transform->data[i].re = random_draw(&state);
        transform->data[i].im = random_draw(&state);
    }
}

/* Sets the transform's data to the modes as they are after some steps. */
static void damp(const transform_t *transform, const struct problem *problem,
                 const complex_t *modes, int steps)
{
    if (!nas_work(transform->nas, transform->points, 4, 2 * sizeof(complex_t))) {
        return;
    }
    double factors[AXES][LONGEST_SIDE] = {{0}};
    for (int axis = X; axis < AXES; axis++) {
        for (int i = 0, side = problem->sides[axis]; i < side; i++) {
            double wave = i < side / 2 ? i : i - side;
            factors[axis][i] = exp(-4 * DIFFUSIVITY * M_PI * M_PI * steps * wave * wave);
        }
    }
    size_t i = 0;
    BOX_FOR_EACH (at, transform->pencils[Z]) {
        double factor = factors[X][at[X]] * factors[Y][at[Y]] * factors[Z][at[Z]];
        transform->data[i] = (complex_t){factor * modes[i].re, factor * modes[i].im};
        i++;
    }
}

static void check_step(const transform_t *transform, const struct problem *problem, int step)
{
    const nas_t *nas = transform->nas;
    const int *sides = problem->sides;
    complex_t own = {0, 0};
    if (nas_work(nas, CHECKSUM_POINTS, 8, 0)) {
        for (int i = 1; i <= CHECKSUM_POINTS; i++) {
            int at[AXES] = {i % sides[X], 3 * i % sides[Y], 5 * i % sides[Z]};
            if (box_contains(&transform->pencils[X], at)) {
                complex_t value = transform->data[box_index(&transform->pencils[X], at)];
                own = (complex_t){own.re + value.re, own.im + value.im};
            }
        }
    }
    complex_t sum = {0, 0};
    MPI_Reduce(&own, &sum, 2, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
    if (nas->app.rank == 0) {
        double points = (double)transform->points * nas->app.ranks;
        complex_t wanted = problem->checksums[step - 1];
        double error = hypot(sum.re / points - wanted.re, sum.im / points - wanted.im);
        nas_verify(nas, "a checksum", error / hypot(wanted.re, wanted.im), TOLERANCE);
    }
}

int main(int argc, char **argv)
{
    nas_t nas = nas_start(&argc, &argv);
    const struct problem *problem = &problems[nas.class];
    transform_t transform = transform_new(&nas, problem->sides);
    draw_points(&transform, problem);
    transform_forward(&transform);

    nas_start_timer(&nas);
    draw_points(&transform, problem);
    transform_forward(&transform);
    const complex_t *modes = transform.data;
    transform.data = nas_array(&nas, transform.points, sizeof(complex_t));
    for (int step = 1; step <= problem->steps; step++) {
        damp(&transform, problem, modes, step);
        transform_backward(&transform);
        check_step(&transform, problem, step);
    }
    nas_stop_timer(&nas);

    transform_free(&transform);
    double points = (double)transform.points * nas.app.ranks;
    nas_finish(&nas, points * (14.8157 + 7.19641 * log(points) +
                               problem->steps * (5.23518 + 7.21113 * log(points))));
    return 0;
}
