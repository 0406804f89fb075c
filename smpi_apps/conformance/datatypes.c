/* Random nested datatypes. The reference is the plain list of each one's byte offsets. */
#include "conformance.h"

enum {
    TYPES = 150,
    MOST_BYTES = 4096,
    MOST_BLOCKS = 3,
    COUNT = 2
};

typedef struct model {
    MPI_Datatype type;
    int bytes, elements;
    long lb, ub;
    long offsets[MOST_BYTES];
} model_t;

static void append(model_t *model, const model_t *item, long offset, int length)
{
    for (int i = 0; i < length; i++, offset += item->ub - item->lb) {
        model->lb =
            model->bytes == 0 || offset + item->lb < model->lb ? offset + item->lb : model->lb;
        model->ub =
            model->bytes == 0 || offset + item->ub > model->ub ? offset + item->ub : model->ub;
        for (int byte = 0; byte < item->bytes; byte++) {
            model->offsets[model->bytes++] = offset + item->offsets[byte];
        }
        model->elements += item->elements;
    }
}

static model_t *random_model(int depth);

static void make_list(model_t *model, const model_t *item, int depth, bool is_struct)
{
    int count = 1 + draw(MOST_BLOCKS);
    int lengths[MOST_BLOCKS];
    MPI_Aint offsets[MOST_BLOCKS];
    MPI_Datatype types[MOST_BLOCKS];
    long floor = draw(8) - 4;
    for (int i = 0; i < count; i++) {
        item = is_struct && i > 0 ? random_model(depth - 1) : item;
        lengths[i] = i == 0 ? 1 : draw(3);
        floor -= lengths[i] * (item->ub - item->lb) + draw(3); /* each block lies below the last */
        offsets[i] = floor - item->lb;
        types[i] = item->type;
        append(model, item, offsets[i], lengths[i]);
    }
    MPI_Datatype unsized = MPI_DATATYPE_NULL;
    if (is_struct) {
        MPI_Type_create_struct(count, lengths, offsets, types, &unsized);
    } else {
        MPI_Type_create_hindexed(count, lengths, offsets, item->type, &unsized);
    }
    model->ub += draw(3);
    MPI_Type_create_resized(unsized, model->lb, model->ub - model->lb, &model->type);
    MPI_Type_free(&unsized);
}

static model_t *random_model(int depth)
{
    static const MPI_Datatype elementary[] = {MPI_CHAR, MPI_SHORT, MPI_INT, MPI_DOUBLE};
    model_t *model = allocate(1, sizeof *model);
    int kind = draw(4);
    if (depth == 0) {
        *model = (model_t){elementary[kind], 1 << kind, 1, 0, 1 << kind, {0, 1, 2, 3, 4, 5, 6, 7}};
        return model;
    }
    const model_t *item = random_model(depth - 1);
    int count = 1 + draw(MOST_BLOCKS);
    int length = 1 + draw(2);
    int stride = (length + draw(2)) * (draw(4) == 0 ? -1 : 1);
    if (kind == 0) {
        append(model, item, 0, count);
        MPI_Type_contiguous(count, item->type, &model->type);
    } else if (kind == 1) {
        for (long i = 0; i < count; i++) {
            append(model, item, i * stride * (item->ub - item->lb), length);
        }
        MPI_Type_vector(count, length, stride, item->type, &model->type);
    } else {
        make_list(model, item, depth, kind == 2);
    }
    return model;
}

static void check_model(model_t *model)
{
    long extent = model->ub - model->lb;
    int span = (int)(COUNT * extent);
    int size = 0;
    MPI_Aint lb = 0;
    MPI_Aint found_extent = 0;
    MPI_Type_commit(&model->type);
    MPI_Type_size(model->type, &size);
    MPI_Type_get_extent(model->type, &lb, &found_extent);
    CHECK(size == model->bytes && lb == model->lb && found_extent == extent);

    const unsigned char *source = pattern(span, 1);
    unsigned char *expected = allocate(span, 1);
    unsigned char *received = allocate(span, 1);
    unsigned char *packed = allocate(COUNT * size, 1);
    int position = 0;
    bool is_packed_right = true;
    MPI_Pack(source - lb, COUNT, model->type, packed, COUNT * size, &position, WORLD);
    for (int i = 0; i < COUNT * size; i++) {
        long offset = i / size * extent + model->offsets[i % size] - lb;
        is_packed_right = is_packed_right && packed[i] == source[offset];
        expected[offset] = source[offset];
    }
    CHECK(is_packed_right && position == COUNT * size);

    MPI_Status status;
    int elements = 0;
    MPI_Sendrecv(source - lb, COUNT, model->type, right, 0, received - lb, COUNT, model->type, left,
                 0, WORLD, &status);
    MPI_Get_elements(&status, model->type, &elements);
    CHECK(elements == COUNT * model->elements && memcmp(received, expected, (size_t)span) == 0);
    memset(received, 0, (size_t)span);
    MPI_Bcast(rank == 0 ? expected - lb : received - lb, COUNT, model->type, 0, WORLD);
    CHECK(rank == 0 || memcmp(received, expected, (size_t)span) == 0);
}

static void check_selection(MPI_Datatype type, const char *expected)
{
    char packed[32] = "";
    int position = 0;
    MPI_Type_commit(&type);
    MPI_Pack("abcdefghijklmnopqrst", 1, type, packed, sizeof packed, &position, WORLD);
    CHECK(strcmp(packed, expected) == 0);
    MPI_Type_free(&type);
}

void test_datatypes(void)
{
    for (int i = 0; i < TYPES; i++) {
        check_model(random_model(1 + draw(3)));
    }
    MPI_Datatype type = MPI_DATATYPE_NULL;
    MPI_Type_create_subarray(2, (int[]){4, 5}, (int[]){2, 3}, (int[]){1, 2}, MPI_ORDER_C, MPI_CHAR,
                             &type);
    check_selection(type, "hijmno");
    MPI_Type_create_darray(
        4, 2, 2, (int[]){4, 5}, (int[]){MPI_DISTRIBUTE_BLOCK, MPI_DISTRIBUTE_CYCLIC},
        (int[]){MPI_DISTRIBUTE_DFLT_DARG, 2}, (int[]){2, 2}, MPI_ORDER_C, MPI_CHAR, &type);
    check_selection(type, "klopqt");
}
