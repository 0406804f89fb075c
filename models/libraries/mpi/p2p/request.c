/* Making, starting, cancelling and freeing requests. */
#include "models/libraries/mpi/p2p/request.h"

MPI_Request request_publish(request_t *request, const request_kind_t *kind, bool is_active)
{
    request->kind = kind;
    request->is_active = is_active;
    request->keeps_handle = false;
    request->orphan.advance = NULL;
    request->errors = mpi_call()->errors;
    return handle_new(HANDLE_REQUEST, request);
}

int request_destroy(request_t *request)
{
    int code = request->kind->clean_up != NULL ? request->kind->clean_up(request) : MPI_SUCCESS;
    g_free(request);
    return code;
}

int requests_check(int count, const MPI_Request *handles)
{
    REQUIRE_COUNT(count);
    REQUIRE(count == 0 || handles != NULL, MPI_ERR_ARG, "the request is a null pointer");
    for (int i = 0; i < count; i++) {
        if (handles[i] != MPI_REQUEST_NULL) {
            USE_REQUEST(request, handles[i]);
        }
    }
    return MPI_SUCCESS;
}

int MPI_Startall(int count, MPI_Request *array_of_requests)
{
    ENTER();
    TRY(requests_check(count, array_of_requests));
    for (int i = 0; i < count; i++) {
        USE_REQUEST(request, array_of_requests[i]);
        mpi_call()->errors = request->errors;
        REQUIRE(request->kind->restart != NULL, MPI_ERR_REQUEST, "the request is not persistent");
        REQUIRE(!request->is_active, MPI_ERR_REQUEST, "the request is active already");
        TRY(request->kind->restart(request));
        request->is_active = true;
    }
    return MPI_SUCCESS;
}

int MPI_Start(MPI_Request *request)
{
    ENTER();
    return MPI_Startall(1, request);
}

int MPI_Cancel(MPI_Request *request)
{
    ENTER();
    REQUIRE_POINTER(request);
    USE_REQUEST(found, *request);
    REQUIRE(found->kind->cancel != NULL, MPI_ERR_REQUEST,
            "this kind of request cannot be cancelled");
    return found->is_active ? found->kind->cancel(found) : MPI_SUCCESS;
}

static bool advance_orphan(task_t *task)
{
    request_t *request = CONTAINER_OF(task, request_t, orphan);
    if (request->is_active && !request->kind->is_done(request)) {
        return false;
    }
    if (request->is_active) {
        request->kind->conclude(request, MPI_STATUS_IGNORE);
    }
    mpi_self()->detached_sends -= request->is_send;
    request_destroy(request);
    return true;
}

int MPI_Request_free(MPI_Request *request)
{
    ENTER();
    REQUIRE_POINTER(request);
    USE_REQUEST(found, *request);
    REQUIRE(found->orphan.advance == NULL, MPI_ERR_REQUEST, "the request has been freed already");
    MPI_Request handle = *request;
    *request = MPI_REQUEST_NULL;
    mpi_self()->detached_sends += found->is_send;
    found->orphan.advance = advance_orphan;
    if (!found->keeps_handle) {
        handle_free(handle);
        task_start(&found->orphan);
    }
    progress_await(NULL, false, false);
    return MPI_SUCCESS;
}
