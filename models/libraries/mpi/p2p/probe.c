/* Probes, and receives of messages that a probe has claimed. */
#include "models/libraries/mpi/p2p/message.h"

typedef struct claimed {
    message_address_t address;
    error_route_t errors;
} claimed_t;

static bool look(device_request_t *wanted, bool claim)
{
    return mpi_job.device->probe(mpi_self()->device, wanted, claim);
}

static bool find(device_request_t *wanted, bool claim, bool wait)
{
    bool found = look(wanted, claim);
    if (!found && !wait) {
        progress_poll();
        found = look(wanted, claim);
    }
    while (!found && wait) {
        progress_await(wanted, false, false);
        progress_wait();
        found = look(wanted, claim);
    }
    progress_await(NULL, false, false);
    if (!found) {
        progress_charge_poll();
    }
    return found;
}

/* Waits if there is no `flag`, and claims the message if there is a `message`. */
static int probe(int source, int tag, MPI_Comm comm, int *flag, MPI_Message *message,
                 MPI_Status *status)
{
    message_address_t address;
    device_request_t wanted;
    TRY(message_address(MODE_RECEIVE, source, tag, comm, &address));
    message_prepare(&wanted, &address);
    bool is_null = source == MPI_PROC_NULL;
    bool found = is_null || find(&wanted, message != NULL, flag == NULL);
    if (flag != NULL) {
        *flag = found;
    }
    if (found) {
        status_set(status, is_null ? MPI_PROC_NULL : wanted.envelope.source,
                   is_null ? MPI_ANY_TAG : wanted.envelope.tag, wanted.bytes);
    }
    if (message != NULL && (is_null || !found)) {
        *message = is_null ? MPI_MESSAGE_NO_PROC : MPI_MESSAGE_NULL;
    } else if (message != NULL) {
        claimed_t claimed = {{wanted.envelope, wanted.target, wanted.claimed}, mpi_call()->errors};
        *message = handle_new(HANDLE_MESSAGE, g_memdup2(&claimed, sizeof claimed));
    }
    return MPI_SUCCESS;
}

int MPI_Probe(int source, int tag, MPI_Comm comm, MPI_Status *status)
{
    ENTER();
    return probe(source, tag, comm, NULL, NULL, status);
}

int MPI_Iprobe(int source, int tag, MPI_Comm comm, int *flag, MPI_Status *status)
{
    ENTER();
    REQUIRE_POINTER(flag);
    return probe(source, tag, comm, flag, NULL, status);
}

int MPI_Mprobe(int source, int tag, MPI_Comm comm, MPI_Message *message, MPI_Status *status)
{
    ENTER();
    REQUIRE_POINTER(message);
    return probe(source, tag, comm, NULL, message, status);
}

int MPI_Improbe(int source, int tag, MPI_Comm comm, int *flag, MPI_Message *message,
                MPI_Status *status)
{
    ENTER();
    REQUIRE_POINTER(flag);
    REQUIRE_POINTER(message);
    return probe(source, tag, comm, flag, message, status);
}

static claimed_t *claimed_find(MPI_Message handle)
{
    return handle_object(HANDLE_MESSAGE, handle);
}

int MPI_Imrecv_c(void *buf, MPI_Count count, MPI_Datatype datatype, MPI_Message *message,
                 MPI_Request *request)
{
    ENTER();
    REQUIRE_POINTER(message);
    if (*message == MPI_MESSAGE_NO_PROC) {
        *message = MPI_MESSAGE_NULL;
        return MPI_Irecv_c(buf, count, datatype, MPI_PROC_NULL, MPI_ANY_TAG, MPI_COMM_SELF,
                           request);
    }
    USE_HANDLE(claimed_t, claimed, claimed_find, HANDLE_MESSAGE, *message);
    message_t receive = {.mode = MODE_RECEIVE, .address = claimed->address};
    mpi_call()->errors = claimed->errors;
    TRY(buffer_describe(buf, count, datatype, &receive.buffer));
    g_free(claimed);
    handle_free(*message);
    *message = MPI_MESSAGE_NULL;
    return message_publish(&receive, false, request);
}

int MPI_Mrecv_c(void *buf, MPI_Count count, MPI_Datatype datatype, MPI_Message *message,
                MPI_Status *status)
{
    ENTER();
    MPI_Request request = MPI_REQUEST_NULL;
    TRY(MPI_Imrecv_c(buf, count, datatype, message, &request));
    return MPI_Wait(&request, status);
}
