/* The predefined datatypes, with their sizes on x86-64 Linux. All ranks share them. */
#include "models/libraries/mpi/datatype/datatype.h"

enum {
    PREDEFINED_TYPES = 256
};

#define ELEMENT(handle, scalar, bytes)                                                             \
    {                                                                                              \
#handle, handle, SCALAR_##scalar, bytes                                                    \
    }
#define PAIR(handle, scalar, first, second)                                                        \
    {                                                                                              \
#handle, handle, SCALAR_##scalar, first, second                                            \
    }

static const struct element {
    const char *name;
    MPI_Datatype handle;
    scalar_t scalar;
    int bytes;
} elements[] = {ELEMENT(MPI_CHAR, I8, 1),
                ELEMENT(MPI_SIGNED_CHAR, I8, 1),
                ELEMENT(MPI_UNSIGNED_CHAR, U8, 1),
                ELEMENT(MPI_BYTE, U8, 1),
                ELEMENT(MPI_WCHAR, I32, 4),
                ELEMENT(MPI_SHORT, I16, 2),
                ELEMENT(MPI_UNSIGNED_SHORT, U16, 2),
                ELEMENT(MPI_INT, I32, 4),
                ELEMENT(MPI_UNSIGNED, U32, 4),
                ELEMENT(MPI_LONG, I64, 8),
                ELEMENT(MPI_UNSIGNED_LONG, U64, 8),
                ELEMENT(MPI_LONG_LONG_INT, I64, 8),
                ELEMENT(MPI_UNSIGNED_LONG_LONG, U64, 8),
                ELEMENT(MPI_FLOAT, FLOAT, 4),
                ELEMENT(MPI_DOUBLE, DOUBLE, 8),
                ELEMENT(MPI_LONG_DOUBLE, LONG_DOUBLE, 16),
                ELEMENT(MPI_INT8_T, I8, 1),
                ELEMENT(MPI_INT16_T, I16, 2),
                ELEMENT(MPI_INT32_T, I32, 4),
                ELEMENT(MPI_INT64_T, I64, 8),
                ELEMENT(MPI_UINT8_T, U8, 1),
                ELEMENT(MPI_UINT16_T, U16, 2),
                ELEMENT(MPI_UINT32_T, U32, 4),
                ELEMENT(MPI_UINT64_T, U64, 8),
                ELEMENT(MPI_C_BOOL, U8, 1),
                ELEMENT(MPI_C_COMPLEX, FLOAT_COMPLEX, 8),
                ELEMENT(MPI_C_DOUBLE_COMPLEX, DOUBLE_COMPLEX, 16),
                ELEMENT(MPI_C_LONG_DOUBLE_COMPLEX, LONG_DOUBLE_COMPLEX, 32),
                ELEMENT(MPI_AINT, I64, 8),
                ELEMENT(MPI_OFFSET, I64, 8),
                ELEMENT(MPI_COUNT, I64, 8),
                ELEMENT(MPI_PACKED, NONE, 1),
                ELEMENT(MPI_LB, NONE, 0),
                ELEMENT(MPI_UB, NONE, 0),
                ELEMENT(MPI_CXX_BOOL, U8, 1),
                ELEMENT(MPI_CXX_FLOAT_COMPLEX, FLOAT_COMPLEX, 8),
                ELEMENT(MPI_CXX_DOUBLE_COMPLEX, DOUBLE_COMPLEX, 16),
                ELEMENT(MPI_CXX_LONG_DOUBLE_COMPLEX, LONG_DOUBLE_COMPLEX, 32),
                ELEMENT(MPI_INTEGER, I32, 4),
                ELEMENT(MPI_REAL, FLOAT, 4),
                ELEMENT(MPI_DOUBLE_PRECISION, DOUBLE, 8),
                ELEMENT(MPI_COMPLEX, FLOAT_COMPLEX, 8),
                ELEMENT(MPI_DOUBLE_COMPLEX, DOUBLE_COMPLEX, 16),
                ELEMENT(MPI_LOGICAL, I32, 4),
                ELEMENT(MPI_CHARACTER, I8, 1),
                ELEMENT(MPI_INTEGER1, I8, 1),
                ELEMENT(MPI_INTEGER2, I16, 2),
                ELEMENT(MPI_INTEGER4, I32, 4),
                ELEMENT(MPI_INTEGER8, I64, 8),
                ELEMENT(MPI_INTEGER16, I128, 16),
                ELEMENT(MPI_REAL4, FLOAT, 4),
                ELEMENT(MPI_REAL8, DOUBLE, 8),
                ELEMENT(MPI_REAL16, QUAD, 16),
                ELEMENT(MPI_COMPLEX8, FLOAT_COMPLEX, 8),
                ELEMENT(MPI_COMPLEX16, DOUBLE_COMPLEX, 16),
                ELEMENT(MPI_COMPLEX32, QUAD_COMPLEX, 32)};

static const struct pair {
    const char *name;
    MPI_Datatype handle;
    scalar_t scalar;
    MPI_Datatype first, second;
} pairs[] = {
    PAIR(MPI_FLOAT_INT, FLOAT_INT, MPI_FLOAT, MPI_INT),
    PAIR(MPI_DOUBLE_INT, DOUBLE_INT, MPI_DOUBLE, MPI_INT),
    PAIR(MPI_LONG_INT, LONG_INT, MPI_LONG, MPI_INT),
    PAIR(MPI_2INT, INT_INT, MPI_INT, MPI_INT),
    PAIR(MPI_SHORT_INT, SHORT_INT, MPI_SHORT, MPI_INT),
    PAIR(MPI_LONG_DOUBLE_INT, LONG_DOUBLE_INT, MPI_LONG_DOUBLE, MPI_INT),
    PAIR(MPI_2INTEGER, INT_INT, MPI_INTEGER, MPI_INTEGER),
    PAIR(MPI_2REAL, FLOAT_FLOAT, MPI_REAL, MPI_REAL),
    PAIR(MPI_2DOUBLE_PRECISION, DOUBLE_DOUBLE, MPI_DOUBLE_PRECISION, MPI_DOUBLE_PRECISION)};

static datatype_t *predefined[PREDEFINED_TYPES];

/* The lowest byte numbers the types. Five pairs have a series of their own, with the top bit. */
static datatype_t **place_of(MPI_Datatype handle)
{
    return &predefined[((unsigned)handle | (handle < 0 ? 0x80U : 0)) % PREDEFINED_TYPES];
}

static void define(datatype_t *type, const char *name, MPI_Datatype handle, scalar_t scalar)
{
    type->name = name;
    type->handle = handle;
    type->scalar = scalar;
    type->scalar_bytes = (int)type->size;
    type->is_committed = true;
    type->recipe.combiner = MPI_COMBINER_NAMED;
    *place_of(handle) = type;
}

static void define_element(const struct element *element)
{
    bool is_complex = element->scalar >= SCALAR_FLOAT_COMPLEX;
    datatype_t *type = datatype_new(NULL, 0);
    type->size = type->ub = type->true_ub = element->bytes;
    type->elements = element->bytes > 0;
    type->alignment = MAX(1, is_complex ? element->bytes / 2 : element->bytes);
    type->has_lb = element->handle == MPI_LB;
    type->has_ub = element->handle == MPI_UB;
    define(type, element->name, element->handle, element->scalar);
}

static void define_pair(const struct pair *pair)
{
    datatype_t *first = *place_of(pair->first);
    datatype_t *second = *place_of(pair->second);
    MPI_Aint step = MAX(first->ub, second->ub);
    run_t *runs = g_new(run_t, 2);
    runs[0] = (run_t){0, 0, 1, 1, first};
    runs[1] = (run_t){step, 0, 1, 1, second};
    datatype_t *type = datatype_new(runs, 2);
    type->ub = 2 * step;
    define(type, pair->name, pair->handle, pair->scalar);
}

COLD static void define_all(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(elements); i++) {
        define_element(&elements[i]);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
        define_pair(&pairs[i]);
    }
}

datatype_t *datatype_find_predefined(MPI_Datatype handle)
{
    datatype_t *type = *place_of(handle);
    return type != NULL && type->handle == handle ? type : NULL;
}

datatype_t *datatype_find(MPI_Datatype handle)
{
    if (*place_of(MPI_CHAR) == NULL) {
        define_all();
    }
    datatype_t *type = datatype_find_predefined(handle);
    return type != NULL ? type : handle_object(HANDLE_TYPE, handle);
}

int MPI_Type_get_value_index(MPI_Datatype value_type, MPI_Datatype index_type,
                             MPI_Datatype *pair_type)
{
    ENTER();
    USE_TYPE(value, value_type);
    USE_TYPE(index, index_type);
    REQUIRE_POINTER(pair_type);
    *pair_type = MPI_DATATYPE_NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
        if (pairs[i].first == value_type && pairs[i].second == index_type) {
            *pair_type = pairs[i].handle;
        }
    }
    return MPI_SUCCESS;
}
