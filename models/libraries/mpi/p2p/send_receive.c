/* The send and receive calls. */
#include "models/libraries/mpi/p2p/message.h"

typedef enum call_kind {
    BLOCKING,
    IMMEDIATE,
    PERSISTENT
} call_kind_t;

static int start_message(message_mode_t mode, call_kind_t call_kind, const void *buf, int count,
                         MPI_Datatype datatype, int peer, int tag, MPI_Comm comm,
                         MPI_Request *request, MPI_Status *status)
{
    message_t message;
    TRY(message_describe(&message, mode, buf, count, datatype, peer, tag, comm));
    if (call_kind != BLOCKING) {
        return message_publish(&message, call_kind == PERSISTENT, request);
    }
    TRY(message_start(&message));
    return message_wait(&message, status);
}

#define SEND_PARAMETERS                                                                            \
    const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm

/* Each mode of sending has the same three calls. */
#define DEFINE_SENDS(mode, blocking, immediate, persistent)                                        \
    int blocking(SEND_PARAMETERS)                                                                  \
    {                                                                                              \
        ENTER();                                                                                   \
        return start_message(mode, BLOCKING, buf, count, datatype, dest, tag, comm, NULL, NULL);   \
    }                                                                                              \
    int immediate(SEND_PARAMETERS, MPI_Request *request)                                           \
    {                                                                                              \
        ENTER();                                                                                   \
        return start_message(mode, IMMEDIATE, buf, count, datatype, dest, tag, comm, request,      \
                             NULL);                                                                \
    }                                                                                              \
    int persistent(SEND_PARAMETERS, MPI_Request *request)                                          \
    {                                                                                              \
        ENTER();                                                                                   \
        return start_message(mode, PERSISTENT, buf, count, datatype, dest, tag, comm, request,     \
                             NULL);                                                                \
    }

DEFINE_SENDS(MODE_STANDARD, MPI_Send, MPI_Isend, MPI_Send_init)
DEFINE_SENDS(MODE_STANDARD, MPI_Rsend, MPI_Irsend, MPI_Rsend_init)
DEFINE_SENDS(MODE_SYNCHRONOUS, MPI_Ssend, MPI_Issend, MPI_Ssend_init)
DEFINE_SENDS(MODE_BUFFERED, MPI_Bsend, MPI_Ibsend, MPI_Bsend_init)

int MPI_Recv(void *buf, int count, MPI_Datatype datatype, int source, int tag, MPI_Comm comm,
             MPI_Status *status)
{
    ENTER();
    return start_message(MODE_RECEIVE, BLOCKING, buf, count, datatype, source, tag, comm, NULL,
                         status);
}

int MPI_Irecv(void *buf, int count, MPI_Datatype datatype, int source, int tag, MPI_Comm comm,
              MPI_Request *request)
{
    ENTER();
    return start_message(MODE_RECEIVE, IMMEDIATE, buf, count, datatype, source, tag, comm, request,
                         NULL);
}

int MPI_Recv_init(void *buf, int count, MPI_Datatype datatype, int source, int tag, MPI_Comm comm,
                  MPI_Request *request)
{
    ENTER();
    return start_message(MODE_RECEIVE, PERSISTENT, buf, count, datatype, source, tag, comm, request,
                         NULL);
}

/* The send starts first, so that it has taken its copy before the receive can overwrite it. */
static int exchange(message_t *outgoing, message_t *incoming, MPI_Status *status)
{
    TRY(message_start(outgoing));
    TRY(message_start(incoming));
    int code = message_wait(incoming, status);
    TRY(message_wait(outgoing, MPI_STATUS_IGNORE));
    return code;
}

int MPI_Sendrecv(const void *sendbuf, int sendcount, MPI_Datatype sendtype, int dest, int sendtag,
                 void *recvbuf, int recvcount, MPI_Datatype recvtype, int source, int recvtag,
                 MPI_Comm comm, MPI_Status *status)
{
    ENTER();
    message_t outgoing;
    message_t incoming;
    TRY(message_describe(&outgoing, MODE_STANDARD, sendbuf, sendcount, sendtype, dest, sendtag,
                         comm));
    TRY(message_describe(&incoming, MODE_RECEIVE, recvbuf, recvcount, recvtype, source, recvtag,
                         comm));
    return exchange(&outgoing, &incoming, status);
}

int MPI_Sendrecv_replace(void *buf, int count, MPI_Datatype datatype, int dest, int sendtag,
                         int source, int recvtag, MPI_Comm comm, MPI_Status *status)
{
    ENTER();
    message_t outgoing;
    message_t incoming;
    TRY(message_describe(&outgoing, MODE_STANDARD, buf, count, datatype, dest, sendtag, comm));
    TRY(message_describe(&incoming, MODE_RECEIVE, buf, count, datatype, source, recvtag, comm));
    outgoing.buffer.is_staged = outgoing.buffer.size > 0;
    return exchange(&outgoing, &incoming, status);
}
