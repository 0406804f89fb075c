/* The Fortran bindings that do more than pass their arguments on. generate.c writes the rest. */
#include "models/libraries/mpi/core/attribute.h"
#include "models/libraries/mpi/fortran/convert.h"

FORTRAN_BINDING void mpi_init_(int *error)
{
    *error = MPI_Init(NULL, NULL);
}

FORTRAN_BINDING void mpi_init_thread_(const int *required, int *provided, int *error)
{
    *error = MPI_Init_thread(NULL, NULL, *required, provided);
}

FORTRAN_BINDING void mpi_pcontrol_(const int *level)
{
    MPI_Pcontrol(*level);
}

FORTRAN_BINDING void mpi_buffer_detach_(const void *buffer, int *size, int *error)
{
    (void)buffer;
    *error = MPI_Buffer_detach(&(void *){NULL}, size);
}

/* Fortran counts from one. */
static void count_from_one(int count, int *indices)
{
    for (int i = 0; i < count; i++) {
        indices[i] += indices[i] != MPI_UNDEFINED;
    }
}

FORTRAN_BINDING void mpi_waitany_(const int *count, int *requests, int *index, MPI_Status *status,
                                  int *error)
{
    *error = MPI_Waitany(*count, requests, index, fortran_status(status));
    count_from_one(1, index);
}

FORTRAN_BINDING void mpi_testany_(const int *count, int *requests, int *index, int *flag,
                                  MPI_Status *status, int *error)
{
    *error = MPI_Testany(*count, requests, index, flag, fortran_status(status));
    count_from_one(1, index);
}

FORTRAN_BINDING void mpi_waitsome_(const int *count, int *requests, int *done, int *indices,
                                   MPI_Status *statuses, int *error)
{
    *done = 0;
    *error = MPI_Waitsome(*count, requests, done, indices, fortran_status(statuses));
    count_from_one(*done, indices);
}

FORTRAN_BINDING void mpi_testsome_(const int *count, int *requests, int *done, int *indices,
                                   MPI_Status *statuses, int *error)
{
    *done = 0;
    *error = MPI_Testsome(*count, requests, done, indices, fortran_status(statuses));
    count_from_one(*done, indices);
}

/* MPI-1 gives addresses as default integers, which hold only differences between them. */
#define DEFINE_NARROW_QUERY(name, call, type, argument)                                            \
    FORTRAN_BINDING void name(const type *object, int *result, int *error)                         \
    {                                                                                              \
        MPI_Aint wide = 0;                                                                         \
        *error = call(argument, &wide);                                                            \
        *result = (int)wide;                                                                       \
    }

DEFINE_NARROW_QUERY(mpi_address_, MPI_Address, void, fortran_buffer(object))
DEFINE_NARROW_QUERY(mpi_type_extent_, MPI_Type_extent, int, *object)
DEFINE_NARROW_QUERY(mpi_type_lb_, MPI_Type_lb, int, *object)
DEFINE_NARROW_QUERY(mpi_type_ub_, MPI_Type_ub, int, *object)

static MPI_Aint *widen(int count, const int *narrow)
{
    MPI_Aint *wide = g_new(MPI_Aint, (size_t)MAX(count, 1));
    for (int i = 0; i < count; i++) {
        wide[i] = narrow[i];
    }
    return wide;
}

FORTRAN_BINDING void mpi_type_hvector_(const int *count, const int *length, const int *stride,
                                       const int *old, int *type, int *error)
{
    *error = MPI_Type_hvector(*count, *length, *stride, *old, type);
}

FORTRAN_BINDING void mpi_type_hindexed_(const int *count, const int *lengths, const int *offsets,
                                        const int *old, int *type, int *error)
{
    MPI_Aint *wide = widen(*count, offsets);
    *error = MPI_Type_hindexed(*count, lengths, wide, *old, type);
    g_free(wide);
}

FORTRAN_BINDING void mpi_type_struct_(const int *count, const int *lengths, const int *offsets,
                                      const int *types, int *type, int *error)
{
    MPI_Aint *wide = widen(*count, offsets);
    *error = MPI_Type_struct(*count, lengths, wide, types, type);
    g_free(wide);
}

/* An attribute is an integer here, and not a pointer. Each kind of object has the same calls and
 * predefined callbacks; MPI-1's take default integers. */
/* NOLINTBEGIN(performance-no-int-to-ptr) */
#define DEFINE_ATTRIBUTES(Kind, value_t, create, set, get, copy_none, copy, forget)                \
    FORTRAN_BINDING void create(fortran_copy_t *copy_fn, fortran_delete_t *delete_fn, int *keyval, \
                                const value_t *extra, int *error)                                  \
    {                                                                                              \
        *keyval = keyval_create_for_fortran(copy_fn, delete_fn, *extra);                           \
        *error = MPI_SUCCESS;                                                                      \
    }                                                                                              \
    FORTRAN_BINDING void set(const int *object, const int *keyval, const value_t *value,           \
                             int *error)                                                           \
    {                                                                                              \
        *error = MPI_##Kind##_set_attr(*object, *keyval, (void *)(MPI_Aint)*value);                \
    }                                                                                              \
    FORTRAN_BINDING void get(const int *object, const int *keyval, value_t *value, int *flag,      \
                             int *error)                                                           \
    {                                                                                              \
        void *stored = NULL;                                                                       \
        *error = MPI_##Kind##_get_attr(*object, *keyval, &stored, flag);                           \
        if (*error == MPI_SUCCESS && *flag) {                                                      \
            *value = (value_t)attribute_for_fortran(*keyval, stored);                              \
        }                                                                                          \
    }                                                                                              \
    FORTRAN_BINDING void copy(const int *object, const int *keyval, void *extra,                   \
                              const value_t *in, value_t *out, int *flag, int *error)              \
    {                                                                                              \
        (void)object, (void)keyval, (void)extra;                                                   \
        *out = *in;                                                                                \
        *flag = 1;                                                                                 \
        *error = MPI_SUCCESS;                                                                      \
    }                                                                                              \
    FORTRAN_BINDING void copy_none(const int *object, const int *keyval, void *extra, void *in,    \
                                   void *out, int *flag, int *error)                               \
    {                                                                                              \
        (void)object, (void)keyval, (void)extra, (void)in, (void)out;                              \
        *flag = 0;                                                                                 \
        *error = 0;                                                                                \
    }                                                                                              \
    FORTRAN_BINDING void forget(const int *object, const int *keyval, void *value, void *extra,    \
                                int *error)                                                        \
    {                                                                                              \
        (void)object, (void)keyval, (void)value, (void)extra;                                      \
        *error = MPI_SUCCESS;                                                                      \
    }

DEFINE_ATTRIBUTES(Comm, int, mpi_keyval_create_, mpi_attr_put_, mpi_attr_get_, mpi_null_copy_fn_,
                  mpi_dup_fn_, mpi_null_delete_fn_)
DEFINE_ATTRIBUTES(Comm, MPI_Aint, mpi_comm_create_keyval_, mpi_comm_set_attr_, mpi_comm_get_attr_,
                  mpi_comm_null_copy_fn_, mpi_comm_dup_fn_, mpi_comm_null_delete_fn_)
DEFINE_ATTRIBUTES(Type, MPI_Aint, mpi_type_create_keyval_, mpi_type_set_attr_, mpi_type_get_attr_,
                  mpi_type_null_copy_fn_, mpi_type_dup_fn_, mpi_type_null_delete_fn_)
DEFINE_ATTRIBUTES(Win, MPI_Aint, mpi_win_create_keyval_, mpi_win_set_attr_, mpi_win_get_attr_,
                  mpi_win_null_copy_fn_, mpi_win_dup_fn_, mpi_win_null_delete_fn_)
/* NOLINTEND(performance-no-int-to-ptr) */
