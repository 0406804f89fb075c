/* Requests that the program defines and completes itself. */
#include "models/libraries/mpi/p2p/request.h"

typedef struct generalized {
    request_t request;
    bool is_complete;
    MPI_Status status;
    MPI_Grequest_query_function *query;
    MPI_Grequest_free_function *release;
    MPI_Grequest_cancel_function *cancel;
    void *extra;
} generalized_t;

static bool is_done(request_t *request)
{
    return ((generalized_t *)request)->is_complete;
}

static int check_callback(int code)
{
    return code == MPI_SUCCESS ? code : RAISE(code, "a generalized request's function failed");
}

static int conclude(request_t *request, MPI_Status *status)
{
    generalized_t *own = (generalized_t *)request;
    int code = MPI_SUCCESS;
    if (own->query != NULL) {
        CALL_PROGRAM(code = own->query(own->extra, &own->status));
    }
    if (status_is_wanted(status)) {
        own->status.MPI_ERROR = status->MPI_ERROR;
        *status = own->status;
    }
    return check_callback(code);
}

static int cancel(request_t *request)
{
    generalized_t *own = (generalized_t *)request;
    int code = MPI_SUCCESS;
    if (own->cancel != NULL) {
        CALL_PROGRAM(code = own->cancel(own->extra, own->is_complete));
    }
    return check_callback(code);
}

static int clean_up(request_t *request)
{
    generalized_t *own = (generalized_t *)request;
    int code = MPI_SUCCESS;
    if (own->release != NULL) {
        CALL_PROGRAM(code = own->release(own->extra));
    }
    return check_callback(code);
}

static const request_kind_t kind = {is_done, conclude, NULL, cancel, clean_up};

int MPI_Grequest_start(MPI_Grequest_query_function *query_fn, MPI_Grequest_free_function *free_fn,
                       MPI_Grequest_cancel_function *cancel_fn, void *extra_state,
                       MPI_Request *request)
{
    ENTER();
    REQUIRE_POINTER(request);
    generalized_t *own = g_new(generalized_t, 1);
    *own = (generalized_t){
        .query = query_fn, .release = free_fn, .cancel = cancel_fn, .extra = extra_state};
    status_set_empty(&own->status);
    *request = request_publish(&own->request, &kind, true);
    own->request.keeps_handle = true;
    return MPI_SUCCESS;
}

int MPI_Grequest_complete(MPI_Request request)
{
    ENTER();
    generalized_t *own = handle_object(HANDLE_REQUEST, request);
    REQUIRE(own != NULL && own->request.kind == &kind, MPI_ERR_REQUEST,
            "it is not a live generalized request");
    own->is_complete = true;
    own->request.keeps_handle = false;
    if (own->request.orphan.advance != NULL) {
        handle_free(request);
        task_start(&own->request.orphan);
    }
    return MPI_SUCCESS;
}
