/* The integers that stand for a rank's MPI objects. */
#pragma once

#include "models/libraries/mpi/core/rank.h"

/* Bits 26 to 29 of a handle, as in mpi.h. */
typedef enum handle_kind {
    HANDLE_COMM = 1,
    HANDLE_GROUP,
    HANDLE_TYPE,
    HANDLE_FILE,
    HANDLE_ERRHANDLER,
    HANDLE_OP,
    HANDLE_INFO,
    HANDLE_WINDOW,
    HANDLE_KEYVAL,
    HANDLE_MESSAGE,
    HANDLE_REQUEST,
    HANDLE_SESSION = 14,
    HANDLE_KINDS = 16,
    HANDLE_KIND_SHIFT = 26
} handle_kind_t;

static inline handle_kind_t handle_kind(int handle)
{
    return (unsigned)handle >> HANDLE_KIND_SHIFT & (HANDLE_KINDS - 1);
}

int handle_new(handle_kind_t kind, void *object);
void handle_free(int handle);

/* The object of a handle from handle_new(), or NULL. */
void *handle_object(handle_kind_t kind, int handle);

/* Reports a handle that stands for nothing of that kind, and returns the error's class. */
COLD int handle_reject(handle_kind_t kind, int handle);

/* Whether it is an error handler that objects of that kind can take. */
int error_check_handler(MPI_Errhandler handle, handle_kind_t kind);

/* Declares `name` as the object that `find` gives for the handle, or returns the error. */
#define USE_HANDLE(type, name, find, kind, handle)                                                 \
    type *name = find(handle);                                                                     \
    if (name == NULL) {                                                                            \
        int rejection = handle_reject(kind, handle);                                               \
        return rejection != MPI_SUCCESS ? rejection : MPI_ERR_INTERN;                              \
    }                                                                                              \
    (void)name
