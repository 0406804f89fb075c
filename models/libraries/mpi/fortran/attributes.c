/* Fortran's calls that create keys and pass attributes, and its predefined callbacks. */
#include "models/libraries/mpi/core/attribute.h"
#include "models/libraries/mpi/fortran/binding.h"

#define DEFINE_CREATE(symbol, name, kind, language, value_t)                                       \
    FORTRAN_BINDING void symbol(procedure_t *copy, procedure_t *destroy, int *keyval,              \
                                const value_t *extra, int *ierror)                                 \
    {                                                                                              \
        FORTRAN_ENTER(name);                                                                       \
        key_recipe_t recipe = {kind, language, copy, destroy, *extra};                             \
        fortran_return(ierror, attribute_create_key(recipe, keyval));                              \
    }

#define DEFINE_SET(symbol, name, kind, language, value_t)                                          \
    FORTRAN_BINDING void symbol(const int *object, const int *keyval, const value_t *value,        \
                                int *ierror)                                                       \
    {                                                                                              \
        FORTRAN_ENTER(name);                                                                       \
        fortran_return(ierror, attribute_set(kind, *object, *keyval, *value, language));           \
    }

#define DEFINE_GET(symbol, name, kind, language, value_t)                                          \
    FORTRAN_BINDING void symbol(const int *object, const int *keyval, value_t *value, int *flag,   \
                                int *ierror)                                                       \
    {                                                                                              \
        FORTRAN_ENTER(name);                                                                       \
        fortran_return(ierror, attribute_get(kind, *object, *keyval, language, value, flag));      \
    }

#define DEFINE_CALLBACKS(prefix, value_t)                                                          \
    FORTRAN_BINDING void prefix##_dup_fn_(void *object, void *keyval, void *extra,                 \
                                          const value_t *in, value_t *out, int *flag, int *ierror) \
    {                                                                                              \
        (void)object, (void)keyval, (void)extra;                                                   \
        *out = *in;                                                                                \
        *flag = 1;                                                                                 \
        *ierror = MPI_SUCCESS;                                                                     \
    }                                                                                              \
    FORTRAN_BINDING void prefix##_null_copy_fn_(void *object, void *keyval, void *extra, void *in, \
                                                void *out, int *flag, int *ierror)                 \
    {                                                                                              \
        (void)object, (void)keyval, (void)extra, (void)in, (void)out;                              \
        *flag = 0;                                                                                 \
        *ierror = MPI_SUCCESS;                                                                     \
    }                                                                                              \
    FORTRAN_BINDING void prefix##_null_delete_fn_(void *object, void *keyval, void *value,         \
                                                  void *extra, int *ierror)                        \
    {                                                                                              \
        (void)object, (void)keyval, (void)value, (void)extra;                                      \
        *ierror = MPI_SUCCESS;                                                                     \
    }

#define DEFINE_ATTRIBUTES(prefix, Prefix, kind)                                                    \
    DEFINE_CREATE(prefix##_create_keyval_, Prefix "_create_keyval", kind, LANGUAGE_FORTRAN,        \
                  MPI_Aint)                                                                        \
    DEFINE_SET(prefix##_set_attr_, Prefix "_set_attr", kind, LANGUAGE_FORTRAN, MPI_Aint)           \
    DEFINE_GET(prefix##_get_attr_, Prefix "_get_attr", kind, LANGUAGE_FORTRAN, MPI_Aint)           \
    DEFINE_CALLBACKS(prefix, MPI_Aint)

DEFINE_ATTRIBUTES(mpi_comm, "MPI_Comm", HANDLE_COMM)
DEFINE_ATTRIBUTES(mpi_type, "MPI_Type", HANDLE_TYPE)
DEFINE_ATTRIBUTES(mpi_win, "MPI_Win", HANDLE_WINDOW)

DEFINE_CREATE(mpi_keyval_create_, "MPI_Keyval_create", HANDLE_COMM, LANGUAGE_OLD_FORTRAN, int)
DEFINE_SET(mpi_attr_put_, "MPI_Attr_put", HANDLE_COMM, LANGUAGE_OLD_FORTRAN, int)
DEFINE_GET(mpi_attr_get_, "MPI_Attr_get", HANDLE_COMM, LANGUAGE_OLD_FORTRAN, int)
DEFINE_CALLBACKS(mpi, int)
