/* Operations that the program starts and later completes. */
#pragma once

#include "models/libraries/mpi/core/handle.h"
#include "models/libraries/mpi/core/progress.h"

typedef struct request request_t;

/* Only the first two are needed of every kind of request. */
typedef struct request_kind {
    /* If not, it says what is awaited. */
    bool (*is_done)(request_t *request);
    /* Once done: brings the results to the program. It may be called again. */
    int (*conclude)(request_t *request, MPI_Status *status);
    int (*restart)(request_t *request); /* only a persistent request has this */
    int (*cancel)(request_t *request);
    int (*clean_up)(request_t *request);
} request_kind_t;

/* The first member of a block from g_new(), which is freed with the request. */
struct request {
    const request_kind_t *kind;
    bool is_active;
    bool is_send;
    bool keeps_handle; /* after MPI_Request_free, until the program has completed it */
    error_route_t errors;
    task_t orphan; /* sees it through if the program frees it early */
};

MPI_Request request_publish(request_t *request, const request_kind_t *kind, bool is_active);
int request_destroy(request_t *request);

static inline request_t *request_find(MPI_Request handle)
{
    return handle_object(HANDLE_REQUEST, handle);
}

#define USE_REQUEST(name, handle) USE_HANDLE(request_t, name, request_find, HANDLE_REQUEST, handle)

/* Each must be a request's handle, or MPI_REQUEST_NULL. */
int requests_check(int count, const MPI_Request *handles);

/* A null pointer counts as MPI_STATUS_IGNORE, as in Open MPI. */
static inline bool status_is_wanted(const MPI_Status *status)
{
    return status != MPI_STATUS_IGNORE && status != NULL;
}

/* These leave MPI_ERROR alone, as the standard asks, and accept MPI_STATUS_IGNORE. */
void status_set(MPI_Status *status, int source, int tag, size_t bytes);
void status_set_empty(MPI_Status *status);
