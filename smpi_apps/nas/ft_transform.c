/* Ranks hold slabs of z while there are enough planes, and beyond that cut y as well.
 *
 *   transform along x;  alltoall among the ranks that share a slab, if there are several;
 *   transform along y;  alltoall across the slabs;  transform along z
 *
 * Each alltoall moves all of a rank's points, 16 bytes each. */
#include "ft_transform.h"

#include <math.h>

enum {
    BATCH = 16, /* lines transformed side by side, so that a strided one uses whole cache lines */
    DOUBLES = sizeof(complex_t) / sizeof(double)
};

transform_t transform_new(nas_t *nas, const int sides[AXES])
{
    int slabs = nas->app.ranks < sides[Z] ? nas->app.ranks : sides[Z];
    int sharers = nas->app.ranks / slabs;
    int slab = nas->app.rank / sharers;
    int share = nas->app.rank % sharers;
    box_t whole = {{0}, {sides[X], sides[Y], sides[Z]}};
    transform_t transform = {
        .nas = nas,
        .pencils = {box_part(box_part(whole, Y, sharers, share), Z, slabs, slab),
                    box_part(box_part(whole, X, sharers, share), Z, slabs, slab),
                    box_part(box_part(whole, X, sharers, share), Y, slabs, slab)},
        .points = box_points(&whole) / (size_t)nas->app.ranks,
        .root_count = sides[X]}; /* the longest side in every class */
    MPI_Comm_split(MPI_COMM_WORLD, slab, share, &transform.teams[X]);
    MPI_Comm_split(MPI_COMM_WORLD, share, slab, &transform.teams[Y]);
    transform.data = nas_array(nas, transform.points, sizeof(complex_t));
    transform.spare = nas_array(nas, transform.points, sizeof(complex_t));
    transform.lines = nas_array(nas, (size_t)sides[X] * BATCH, sizeof(complex_t));
    transform.roots = nas_allocate(nas, (size_t)sides[X], sizeof(complex_t));
    for (int i = 0; i < sides[X]; i++) {
        double angle = 2 * M_PI * i / sides[X];
        transform.roots[i] = (complex_t){cos(angle), sin(angle)};
    }
    return transform;
}

void transform_free(transform_t *transform)
{
    MPI_Comm_free(&transform->teams[X]);
    MPI_Comm_free(&transform->teams[Y]);
}

static void butterflies(complex_t *restrict even, complex_t *restrict odd, complex_t root)
{
    for (int line = 0; line < BATCH; line++) {
        complex_t turned = {root.re * odd[line].re - root.im * odd[line].im,
                            root.re * odd[line].im + root.im * odd[line].re};
        odd[line] = (complex_t){even[line].re - turned.re, even[line].im - turned.im};
        even[line] = (complex_t){even[line].re + turned.re, even[line].im + turned.im};
    }
}

/* Radix 2, from bit-reversed order to natural order. */
static void transform_batch(const transform_t *transform, size_t length, int sign)
{
    for (size_t half = 1; half < length; half *= 2) {
        for (size_t i = 0; i < half; i++) {
            complex_t root = transform->roots[i * (size_t)transform->root_count / (2 * half)];
            root.im *= sign;
            for (size_t even = i; even < length; even += 2 * half) {
                butterflies(transform->lines + even * BATCH,
                            transform->lines + (even + half) * BATCH, root);
            }
        }
    }
}

/* Adds one to a number whose bits run the other way. */
static size_t next_reversed(size_t reversed, size_t length)
{
    size_t bit = length / 2;
    for (; (reversed & bit) != 0; bit /= 2) {
        reversed ^= bit;
    }
    return reversed | bit;
}

static void transform_axis(const transform_t *transform, int axis, int sign)
{
    const box_t *box = &transform->pencils[axis];
    if (!nas_work(transform->nas, transform->points, 5 * log2_of(box->count[axis]),
                  2 * sizeof(complex_t))) {
        return;
    }
    size_t length = (size_t)box->count[axis];
    size_t stride = box_stride(box, axis);
    size_t all_lines = transform->points / length;
    size_t batch = all_lines < BATCH ? all_lines : BATCH;
    for (size_t first = 0; first < all_lines; first += batch) {
        complex_t *starts[BATCH];
        for (size_t line = 0; line < batch; line++) {
            size_t number = first + line;
            starts[line] = transform->data + number / stride * stride * length + number % stride;
        }
        for (size_t i = 0, to = 0; i < length; i++, to = next_reversed(to, length)) {
            for (size_t line = 0; line < batch; line++) {
                transform->lines[to * BATCH + line] = starts[line][i * stride];
            }
        }
        transform_batch(transform, length, sign);
        for (size_t i = 0; i < length; i++) {
            for (size_t line = 0; line < batch; line++) {
                starts[line][i * stride] = transform->lines[i * BATCH + line];
            }
        }
    }
}

/* Cuts up the axis `from`, and makes its neighbour `to` whole. */
static void transpose(transform_t *transform, int from, int to)
{
    MPI_Comm team = transform->teams[from < to ? from : to];
    int size = 0;
    MPI_Comm_size(team, &size);
    if (size == 1) {
        return;
    }
    complex_t *data = transform->data;
    complex_t *spare = transform->spare;
    size_t piece = transform->points / (size_t)size;
    for (int peer = 0; peer < size; peer++) {
        box_t part = box_part(transform->pencils[from], from, size, peer);
        box_copy(transform->nas, (double *)(spare + (size_t)peer * piece), part, (double *)data,
                 transform->pencils[from], part, DOUBLES);
    }
    MPI_Alltoall(spare, (int)piece * DOUBLES, MPI_DOUBLE, data, (int)piece * DOUBLES, MPI_DOUBLE,
                 team);
    for (int peer = 0; peer < size; peer++) {
        box_t part = box_part(transform->pencils[to], to, size, peer);
        box_copy(transform->nas, (double *)spare, transform->pencils[to],
                 (double *)(data + (size_t)peer * piece), part, part, DOUBLES);
    }
    transform->data = spare;
    transform->spare = data;
}

void transform_forward(transform_t *transform)
{
    transform_axis(transform, X, 1);
    transpose(transform, X, Y);
    transform_axis(transform, Y, 1);
    transpose(transform, Y, Z);
    transform_axis(transform, Z, 1);
}

void transform_backward(transform_t *transform)
{
    transform_axis(transform, Z, -1);
    transpose(transform, Z, Y);
    transform_axis(transform, Y, -1);
    transpose(transform, Y, X);
    transform_axis(transform, X, -1);
}
