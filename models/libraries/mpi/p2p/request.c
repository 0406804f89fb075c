/* Starting, testing, waiting for and freeing requests. */
#include "models/libraries/mpi/p2p/request.h"

static request_t *request_find(MPI_Request handle)
{
    return handle_object(HANDLE_REQUEST, handle);
}

#define USE_REQUEST(name, handle) USE_HANDLE(request_t, name, request_find, HANDLE_REQUEST, handle)

MPI_Request request_publish(request_t *request, const request_kind_t *kind, bool is_active)
{
    request->kind = kind;
    request->is_active = is_active;
    request->errors = mpi_self()->errors;
    return handle_new(HANDLE_REQUEST, request);
}

static int destroy(request_t *request)
{
    int code = request->kind->clean_up != NULL ? request->kind->clean_up(request) : MPI_SUCCESS;
    g_free(request);
    return code;
}

static int check_all(int count, const MPI_Request *handles)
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

/* NULL for a null or inactive one, which counts as complete with an empty status. */
static request_t *active_request(MPI_Request handle)
{
    request_t *request = request_find(handle);
    return request != NULL && request->is_active ? request : NULL;
}

static bool is_pending(MPI_Request handle)
{
    request_t *request = active_request(handle);
    return request != NULL && !request->kind->is_done(request);
}

static int read_status(MPI_Request handle, MPI_Status *status)
{
    request_t *request = active_request(handle);
    if (request == NULL) {
        status_set_empty(status);
        return MPI_SUCCESS;
    }
    mpi_self()->errors = request->errors;
    return request->kind->conclude(request, status);
}

static int complete(MPI_Request *handle, MPI_Status *status)
{
    request_t *request = active_request(*handle);
    int code = read_status(*handle, status);
    progress_await(NULL, false, false);
    if (request == NULL) {
        return code;
    }
    request->is_active = false;
    if (request->kind->restart == NULL) {
        handle_free(*handle);
        *handle = MPI_REQUEST_NULL;
        int cleaning = destroy(request);
        code = code != MPI_SUCCESS ? code : cleaning;
    }
    return code;
}

/* For calls with an array of statuses, where each has its own error. */
static void complete_into(MPI_Request *handle, MPI_Status *statuses, int position, int *code)
{
    MPI_Status *status = status_is_wanted(statuses) ? &statuses[position] : NULL;
    int own = complete(handle, status);
    if (own != MPI_SUCCESS && *code == MPI_SUCCESS) {
        *code = MPI_ERR_IN_STATUS;
        for (int i = 0; status_is_wanted(statuses) && i < position; i++) {
            statuses[i].MPI_ERROR = MPI_SUCCESS;
        }
    }
    if (status != NULL && *code != MPI_SUCCESS) {
        status->MPI_ERROR = own;
    }
}

typedef bool readiness_t(int count, const MPI_Request *handles);

static bool all_are_done(int count, const MPI_Request *handles)
{
    for (int i = 0; i < count; i++) {
        if (is_pending(handles[i])) {
            return false;
        }
    }
    return true;
}

/* The first active one that is done, or MPI_UNDEFINED. */
static int find_done(int first, int count, const MPI_Request *handles)
{
    for (int i = first; i < count; i++) {
        if (active_request(handles[i]) != NULL && !is_pending(handles[i])) {
            return i;
        }
    }
    return MPI_UNDEFINED;
}

/* Also true if none is active. */
static bool any_is_done(int count, const MPI_Request *handles)
{
    return find_done(0, count, handles) != MPI_UNDEFINED || all_are_done(count, handles);
}

static bool test(readiness_t *is_ready, int count, const MPI_Request *handles)
{
    if (!is_ready(count, handles)) {
        progress_poll();
    }
    bool ready = is_ready(count, handles);
    if (!ready) {
        progress_charge_poll();
    }
    progress_await(NULL, false, false);
    return ready;
}

static void wait(readiness_t *is_ready, int count, const MPI_Request *handles)
{
    while (!is_ready(count, handles)) {
        progress_wait();
    }
}

static int complete_all(int count, MPI_Request *handles, MPI_Status *statuses)
{
    int code = MPI_SUCCESS;
    for (int i = 0; i < count; i++) {
        wait(all_are_done, 1, &handles[i]);
        complete_into(&handles[i], statuses, i, &code);
    }
    return code;
}

static int complete_any(int count, MPI_Request *handles, int *index, MPI_Status *status)
{
    *index = find_done(0, count, handles);
    return complete(*index != MPI_UNDEFINED ? &handles[*index] : &(MPI_Request){MPI_REQUEST_NULL},
                    status);
}

static int complete_some(int count, MPI_Request *handles, int *outcount, int *indices,
                         MPI_Status *statuses)
{
    int code = MPI_SUCCESS;
    int done = 0;
    for (int i = find_done(0, count, handles); i != MPI_UNDEFINED;
         i = find_done(i + 1, count, handles)) {
        indices[done] = i;
        complete_into(&handles[i], statuses, done++, &code);
    }
    *outcount = done > 0 ? done : MPI_UNDEFINED;
    return code;
}

int MPI_Wait(MPI_Request *request, MPI_Status *status)
{
    ENTER();
    TRY(check_all(1, request));
    wait(all_are_done, 1, request);
    return complete(request, status);
}

int MPI_Test(MPI_Request *request, int *flag, MPI_Status *status)
{
    ENTER();
    TRY(check_all(1, request));
    REQUIRE_POINTER(flag);
    *flag = test(all_are_done, 1, request);
    return *flag ? complete(request, status) : MPI_SUCCESS;
}

int MPI_Request_get_status(MPI_Request request, int *flag, MPI_Status *status)
{
    ENTER();
    TRY(check_all(1, &request));
    REQUIRE_POINTER(flag);
    *flag = test(all_are_done, 1, &request);
    return *flag ? read_status(request, status) : MPI_SUCCESS;
}

int MPI_Waitall(int count, MPI_Request *array_of_requests, MPI_Status *array_of_statuses)
{
    ENTER();
    TRY(check_all(count, array_of_requests));
    return complete_all(count, array_of_requests, array_of_statuses);
}

int MPI_Testall(int count, MPI_Request *array_of_requests, int *flag, MPI_Status *array_of_statuses)
{
    ENTER();
    TRY(check_all(count, array_of_requests));
    REQUIRE_POINTER(flag);
    *flag = test(all_are_done, count, array_of_requests);
    return *flag ? complete_all(count, array_of_requests, array_of_statuses) : MPI_SUCCESS;
}

int MPI_Waitany(int count, MPI_Request *array_of_requests, int *index, MPI_Status *status)
{
    ENTER();
    TRY(check_all(count, array_of_requests));
    REQUIRE_POINTER(index);
    wait(any_is_done, count, array_of_requests);
    return complete_any(count, array_of_requests, index, status);
}

int MPI_Testany(int count, MPI_Request *array_of_requests, int *index, int *flag,
                MPI_Status *status)
{
    ENTER();
    TRY(check_all(count, array_of_requests));
    REQUIRE_POINTER(index);
    REQUIRE_POINTER(flag);
    *flag = test(any_is_done, count, array_of_requests);
    *index = MPI_UNDEFINED;
    return *flag ? complete_any(count, array_of_requests, index, status) : MPI_SUCCESS;
}

int MPI_Waitsome(int count, MPI_Request *array_of_requests, int *outcount, int *array_of_indices,
                 MPI_Status *array_of_statuses)
{
    ENTER();
    TRY(check_all(count, array_of_requests));
    REQUIRE_POINTER(outcount);
    progress_poll(); /* so that a busy peer cannot starve the others */
    wait(any_is_done, count, array_of_requests);
    return complete_some(count, array_of_requests, outcount, array_of_indices, array_of_statuses);
}

int MPI_Testsome(int count, MPI_Request *array_of_requests, int *outcount, int *array_of_indices,
                 MPI_Status *array_of_statuses)
{
    ENTER();
    TRY(check_all(count, array_of_requests));
    REQUIRE_POINTER(outcount);
    *outcount = 0;
    if (any_is_done(count, array_of_requests)) {
        progress_poll(); /* as in MPI_Waitsome; test() polls only when none is done */
    }
    return test(any_is_done, count, array_of_requests)
               ? complete_some(count, array_of_requests, outcount, array_of_indices,
                               array_of_statuses)
               : MPI_SUCCESS;
}

int MPI_Startall(int count, MPI_Request *array_of_requests)
{
    ENTER();
    TRY(check_all(count, array_of_requests));
    for (int i = 0; i < count; i++) {
        USE_REQUEST(request, array_of_requests[i]);
        mpi_self()->errors = request->errors;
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
    destroy(request);
    return true;
}

int MPI_Request_free(MPI_Request *request)
{
    ENTER();
    REQUIRE_POINTER(request);
    USE_REQUEST(found, *request);
    handle_free(*request);
    *request = MPI_REQUEST_NULL;
    mpi_self()->detached_sends += found->is_send;
    found->orphan.advance = advance_orphan;
    task_start(&found->orphan);
    progress_await(NULL, false, false);
    return MPI_SUCCESS;
}
