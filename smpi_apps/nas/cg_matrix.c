/* The matrix is the sum over i of c^(i/n) v_i v_i^T, plus (c - shift) on the diagonal, where each
 * v_i is a sparse random vector. Every rank draws all of them, and keeps what falls in its block.
 */
#include "cg_matrix.h"

#include <math.h>

#define CONDITION 0.1
#define OWN_ENTRY 0.5

enum {
    MOST_ENTRIES = 14,
    ENTRY_BYTES = sizeof(double) + sizeof(int)
};

typedef struct sparse {
    int count;
    int positions[MOST_ENTRIES];
    double values[MOST_ENTRIES];
} sparse_t;

/* The block's share of NPB's own estimate, which a skeleton knows without the matrix. */
static size_t expected_entries(const matrix_t *matrix)
{
    return (size_t)matrix->rows.count * (size_t)matrix->columns.count *
           (size_t)(matrix->draws * (matrix->draws + 1)) / (size_t)matrix->order;
}

static bool span_has(span_t span, int position)
{
    return position >= span.first && position < span.first + span.count;
}

/* `count` if the vector has no such entry. */
static int find_entry(const sparse_t *vector, int position)
{
    int entry = 0;
    while (entry < vector->count && vector->positions[entry] != position) {
        entry++;
    }
    return entry;
}

static void set_entry(sparse_t *vector, int position, double value)
{
    int entry = find_entry(vector, position);
    vector->positions[entry] = position;
    vector->values[entry] = value;
    vector->count += entry == vector->count;
}

static sparse_t draw_vector(const matrix_t *matrix, int number, uint64_t *state)
{
    int range = 2 << log2_of(matrix->order - 1);
    sparse_t vector = {0};
    while (vector.count < matrix->draws) {
        double value = random_draw(state);
        int position = (int)(range * random_draw(state));
        if (position < matrix->order && find_entry(&vector, position) == vector.count) {
            set_entry(&vector, position, value);
        }
    }
    set_entry(&vector, number, OWN_ENTRY);
    return vector;
}

/* Until there is room for the terms, they are only counted. */
static void add_term(matrix_t *matrix, int *row_ends, int row, int column, double value)
{
    if (span_has(matrix->rows, row) && span_has(matrix->columns, column)) {
        int entry = row_ends[row - matrix->rows.first]++;
        if (matrix->entries != NULL) {
            matrix->entry_columns[entry] = column - matrix->columns.first;
            matrix->entries[entry] = value;
        }
    }
}

static void add_all_terms(matrix_t *matrix, int *row_ends)
{
    uint64_t state = random_skip(RANDOM_SEED, 1);
    for (int number = 0; number < matrix->order; number++) {
        sparse_t vector = draw_vector(matrix, number, &state);
        double weight = pow(CONDITION, (double)number / matrix->order);
        for (int i = 0; i < vector.count; i++) {
            for (int j = 0; span_has(matrix->rows, vector.positions[i]) && j < vector.count; j++) {
                add_term(matrix, row_ends, vector.positions[i], vector.positions[j],
                         weight * vector.values[i] * vector.values[j]);
            }
        }
        add_term(matrix, row_ends, number, number, CONDITION - matrix->shift);
    }
}

/* Sums the terms that share a row and a column, and closes the gaps. */
static void merge_terms(nas_t *nas, matrix_t *matrix, const int *row_ends)
{
    int *after_latest = nas_allocate(nas, (size_t)matrix->columns.count, sizeof(int));
    for (int row = 0, term = 0, kept = 0; row < matrix->rows.count; row++) {
        for (; term < row_ends[row]; term++) {
            int column = matrix->entry_columns[term];
            if (after_latest[column] > matrix->row_starts[row]) {
                matrix->entries[after_latest[column] - 1] += matrix->entries[term];
            } else {
                matrix->entry_columns[kept] = column;
                matrix->entries[kept] = matrix->entries[term];
                after_latest[column] = ++kept;
            }
        }
        matrix->row_starts[row + 1] = kept;
    }
}

void matrix_build(nas_t *nas, matrix_t *matrix)
{
    nas_work(nas, (size_t)matrix->order * (size_t)matrix->draws, 2 * RANDOM_FLOPS, 0);
    nas_add_footprint(nas, expected_entries(matrix) * (size_t)ENTRY_BYTES);
    if (!nas_work(nas, expected_entries(matrix), 2, 3 * ENTRY_BYTES)) {
        return;
    }
    size_t rows = (size_t)matrix->rows.count;
    int *row_ends = nas_allocate(nas, rows, sizeof(int));
    add_all_terms(matrix, row_ends);
    int terms = 0;
    for (size_t row = 0; row < rows; row++) {
        int length = row_ends[row];
        row_ends[row] = terms;
        terms += length;
    }
    matrix->row_starts = nas_allocate(nas, rows + 1, sizeof(int));
    matrix->entry_columns = nas_allocate(nas, (size_t)terms, sizeof(int));
    matrix->entries = nas_allocate(nas, (size_t)terms, sizeof(double));
    add_all_terms(matrix, row_ends);
    merge_terms(nas, matrix, row_ends);
}

void matrix_multiply(const nas_t *nas, const matrix_t *matrix, const double *vector,
                     double *product)
{
    if (!nas_work(nas, expected_entries(matrix), 2, ENTRY_BYTES)) {
        return;
    }
    for (int row = 0; row < matrix->rows.count; row++) {
        double sum = 0;
        for (int entry = matrix->row_starts[row]; entry < matrix->row_starts[row + 1]; entry++) {
            sum += matrix->entries[entry] * vector[matrix->entry_columns[entry]];
        }
        product[row] = sum;
    }
}
