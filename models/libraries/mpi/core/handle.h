/* The integers that stand for a rank's MPI objects. */
#pragma once

#include "models/libraries/mpi/core/rank.h"

/* The top byte of a handle, as in mpi.h. */
typedef enum handle_kind {
    HANDLE_COMM = 1,
    HANDLE_GROUP,
    HANDLE_TYPE,
    HANDLE_OP,
    HANDLE_REQUEST,
    HANDLE_MESSAGE,
    HANDLE_INFO,
    HANDLE_ERRHANDLER,
    HANDLE_WINDOW,
    HANDLE_FILE,
    HANDLE_KEYVAL
} handle_kind_t;

int handle_new(handle_kind_t kind, void *object);
void handle_free(int handle);

/* The object of a handle from handle_new(), or NULL. */
void *handle_object(handle_kind_t kind, int handle);

/* The position of a predefined handle among the `count` of its kind, or -1. */
static inline int handle_predefined(handle_kind_t kind, int handle, int count)
{
    unsigned position = (unsigned)handle - ((unsigned)kind << 24);
    return position < (unsigned)count ? (int)position : -1;
}

/* Reports a handle that stands for nothing of that kind, and returns the error's class. */
COLD int handle_reject(handle_kind_t kind, int handle);

/* Declares `name` as the object that `find` gives for the handle, or returns the error. */
#define USE_HANDLE(type, name, find, kind, handle)                                                 \
    type *name = find(handle);                                                                     \
    if (name == NULL) {                                                                            \
        int rejection = handle_reject(kind, handle);                                               \
        return rejection != MPI_SUCCESS ? rejection : MPI_ERR_INTERN;                              \
    }                                                                                              \
    (void)name
