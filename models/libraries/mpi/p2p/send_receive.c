/* The send and receive calls. */
#include "models/libraries/mpi/p2p/message.h"

typedef enum call_kind {
    BLOCKING,
    IMMEDIATE,
    PERSISTENT
} call_kind_t;

static int start_message(message_mode_t mode, call_kind_t call_kind, const void *buf,
                         MPI_Count count, MPI_Datatype datatype, int peer, int tag, MPI_Comm comm,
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

/* Every message passes through these, so their plain forms are not left to the build's wrappers. */
#define DEFINE_CALL(name, mode, call_kind, request, status, address_t, ...)                        \
    int name(address_t buf, int count, MPI_Datatype datatype, int peer, int tag, __VA_ARGS__)      \
    {                                                                                              \
        ENTER();                                                                                   \
        return start_message(mode, call_kind, buf, count, datatype, peer, tag, comm, request,      \
                             status);                                                              \
    }                                                                                              \
    int name##_c(address_t buf, MPI_Count count, MPI_Datatype datatype, int peer, int tag,         \
                 __VA_ARGS__)                                                                      \
    {                                                                                              \
        ENTER();                                                                                   \
        return start_message(mode, call_kind, buf, count, datatype, peer, tag, comm, request,      \
                             status);                                                              \
    }

#define DEFINE_REQUEST_CALLS(mode, address_t, immediate, persistent)                               \
    DEFINE_CALL(immediate, mode, IMMEDIATE, request, NULL, address_t, MPI_Comm comm,               \
                MPI_Request *request)                                                              \
    DEFINE_CALL(persistent, mode, PERSISTENT, request, NULL, address_t, MPI_Comm comm,             \
                MPI_Request *request)

/* Each mode of sending has the same three calls. */
#define DEFINE_SENDS(mode, blocking, immediate, persistent)                                        \
    DEFINE_CALL(blocking, mode, BLOCKING, NULL, NULL, const void *, MPI_Comm comm)                 \
    DEFINE_REQUEST_CALLS(mode, const void *, immediate, persistent)

DEFINE_SENDS(MODE_STANDARD, MPI_Send, MPI_Isend, MPI_Send_init)
DEFINE_SENDS(MODE_STANDARD, MPI_Rsend, MPI_Irsend, MPI_Rsend_init)
DEFINE_SENDS(MODE_SYNCHRONOUS, MPI_Ssend, MPI_Issend, MPI_Ssend_init)
DEFINE_SENDS(MODE_BUFFERED, MPI_Bsend, MPI_Ibsend, MPI_Bsend_init)
DEFINE_CALL(MPI_Recv, MODE_RECEIVE, BLOCKING, NULL, status, void *, MPI_Comm comm,
            MPI_Status *status)
DEFINE_REQUEST_CALLS(MODE_RECEIVE, void *, MPI_Irecv, MPI_Recv_init)

typedef struct part {
    const void *buf;
    MPI_Count count;
    MPI_Datatype datatype;
    int peer, tag;
} part_t;

/* The send starts first, so that it has taken its copy before the receive can overwrite it. */
static int exchange(call_kind_t call_kind, part_t send, part_t receive, bool replaces,
                    MPI_Comm comm, MPI_Request *request, MPI_Status *status)
{
    message_t outgoing;
    message_t incoming;
    TRY(message_describe(&outgoing, MODE_STANDARD, send.buf, send.count, send.datatype, send.peer,
                         send.tag, comm));
    TRY(message_describe(&incoming, MODE_RECEIVE, receive.buf, receive.count, receive.datatype,
                         receive.peer, receive.tag, comm));
    outgoing.buffer.is_staged |= replaces && outgoing.buffer.size > 0;
    if (call_kind == IMMEDIATE) {
        return message_publish_exchange(&outgoing, &incoming, request);
    }
    TRY(message_start(&outgoing));
    TRY(message_start(&incoming));
    int code = message_wait(&incoming, status);
    TRY(message_wait(&outgoing, MPI_STATUS_IGNORE));
    return code;
}

#define DEFINE_SENDRECV(name, count_t, call_kind, request, status, last)                           \
    int name(const void *sendbuf, count_t sendcount, MPI_Datatype sendtype, int dest, int sendtag, \
             void *recvbuf, count_t recvcount, MPI_Datatype recvtype, int source, int recvtag,     \
             MPI_Comm comm, last)                                                                  \
    {                                                                                              \
        ENTER();                                                                                   \
        return exchange(call_kind, (part_t){sendbuf, sendcount, sendtype, dest, sendtag},          \
                        (part_t){recvbuf, recvcount, recvtype, source, recvtag}, false, comm,      \
                        request, status);                                                          \
    }

#define DEFINE_REPLACE(name, call_kind, request, status, last)                                     \
    int name(void *buf, MPI_Count count, MPI_Datatype datatype, int dest, int sendtag, int source, \
             int recvtag, MPI_Comm comm, last)                                                     \
    {                                                                                              \
        ENTER();                                                                                   \
        return exchange(call_kind, (part_t){buf, count, datatype, dest, sendtag},                  \
                        (part_t){buf, count, datatype, source, recvtag}, true, comm, request,      \
                        status);                                                                   \
    }

DEFINE_SENDRECV(MPI_Sendrecv, int, BLOCKING, NULL, status, MPI_Status *status)
DEFINE_SENDRECV(MPI_Sendrecv_c, MPI_Count, BLOCKING, NULL, status, MPI_Status *status)
DEFINE_SENDRECV(MPI_Isendrecv_c, MPI_Count, IMMEDIATE, request, NULL, MPI_Request *request)
DEFINE_REPLACE(MPI_Sendrecv_replace_c, BLOCKING, NULL, status, MPI_Status *status)
DEFINE_REPLACE(MPI_Isendrecv_replace_c, IMMEDIATE, request, NULL, MPI_Request *request)
