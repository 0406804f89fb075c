#include "models/libraries/mpi/p2p/buffered.h"

#include "models/hardware/nic/port.h"
#include "models/libraries/mpi/comm/comm.h"
#include "models/libraries/mpi/core/session.h"

/* In place of a communicator or a session, for the buffer of MPI_Buffer_attach. */
#define OF_THE_RANK 0

/* It outlives its attachment, since a request for a flush may still refer to it. */
typedef struct send_buffer {
    bool is_attached;
    void *address;
    size_t size, used;
    GQueue messages; /* under way, the oldest first */
    uint64_t sent;
} send_buffer_t;

struct buffered {
    task_t task;
    int uses;
    send_buffer_t *buffer;
    GList link;
    uint64_t number; /* among the buffer's messages */
    device_request_t transfer;
    char copy[];
};

static send_buffer_t *buffer_owned_by(int owner)
{
    mpi_rank_t *self = mpi_self();
    if (self->send_buffers == NULL) {
        self->send_buffers = g_hash_table_new(NULL, NULL);
    }
    if (!g_hash_table_contains(self->send_buffers, GINT_TO_POINTER(owner))) {
        g_hash_table_insert(self->send_buffers, GINT_TO_POINTER(owner), g_new0(send_buffer_t, 1));
    }
    return g_hash_table_lookup(self->send_buffers, GINT_TO_POINTER(owner));
}

/* The communicator's own, or else its session's, or else the rank's. */
static send_buffer_t *buffer_serving(MPI_Comm handle)
{
    const comm_t *comm = comm_find(handle);
    send_buffer_t *buffer = buffer_owned_by(handle);
    if (!buffer->is_attached && comm != NULL && comm->local->session != 0) {
        buffer = buffer_owned_by(comm->local->session);
    }
    return buffer->is_attached ? buffer : buffer_owned_by(OF_THE_RANK);
}

device_request_t *buffered_transfer(struct buffered *buffered)
{
    return &buffered->transfer;
}

void buffered_release(struct buffered *buffered)
{
    if (--buffered->uses == 0) {
        g_free(buffered);
    }
}

static bool release_when_sent(task_t *task)
{
    struct buffered *buffered = CONTAINER_OF(task, struct buffered, task);
    if (!buffered->transfer.is_done) {
        return false;
    }
    buffered->buffer->used -= buffered->transfer.capacity + MPI_BSEND_OVERHEAD;
    g_queue_unlink(&buffered->buffer->messages, &buffered->link);
    mpi_self()->detached_sends--;
    buffered_release(buffered);
    return true;
}

static bool has_room(const send_buffer_t *buffer, size_t bytes)
{
    return buffer->address == MPI_BUFFER_AUTOMATIC || buffer->used + bytes <= buffer->size;
}

int buffered_send(const message_t *message, struct buffered **buffered)
{
    send_buffer_t *buffer = buffer_serving(message->comm);
    size_t bytes = message->buffer.size;
    size_t needed = bytes + MPI_BSEND_OVERHEAD;
    if (!has_room(buffer, needed)) {
        progress_poll();
    }
    REQUIRE(has_room(buffer, needed), MPI_ERR_BUFFER,
            "the message needs %zu bytes, but MPI_Buffer_attach gave %zu, and %zu are in use",
            needed, buffer->size, buffer->used);
    struct buffered *sent = g_malloc(sizeof *sent + bytes);
    *sent = (struct buffered){.task = {release_when_sent, NULL},
                              .uses = 2,
                              .buffer = buffer,
                              .link = {.data = sent},
                              .number = ++buffer->sent};
    message_prepare(&sent->transfer, &message->address);
    sent->transfer.data = sent->copy;
    sent->transfer.capacity = bytes;
    datatype_pack(message->buffer.type, message->buffer.address, sent->copy, bytes);
    memory_charge_copy(bytes);
    buffer->used += needed;
    g_queue_push_tail_link(&buffer->messages, &sent->link);
    mpi_self()->detached_sends++;
    transfer_send(&sent->transfer);
    task_start(&sent->task);
    *buffered = sent;
    return MPI_SUCCESS;
}

typedef struct flush {
    request_t request;
    send_buffer_t *buffer;
    uint64_t last; /* later messages do not hold it up */
} flush_t;

static bool is_flushed(request_t *request)
{
    const flush_t *flush = (flush_t *)request;
    const struct buffered *oldest = g_queue_peek_head(&flush->buffer->messages);
    if (oldest == NULL || oldest->number > flush->last) {
        return true;
    }
    progress_await(&oldest->transfer, true, false);
    return false;
}

static int conclude_flush(request_t *request, MPI_Status *status)
{
    (void)request;
    status_set_empty(status);
    return MPI_SUCCESS;
}

static int start_flush(int owner, MPI_Request *request)
{
    static const request_kind_t kind = {is_flushed, conclude_flush, NULL, NULL, NULL};
    REQUIRE_POINTER(request);
    flush_t *flush = g_new0(flush_t, 1);
    flush->buffer = buffer_owned_by(owner);
    flush->last = flush->buffer->sent;
    *request = request_publish(&flush->request, &kind, true);
    return MPI_SUCCESS;
}

static int flush(int owner)
{
    MPI_Request request = MPI_REQUEST_NULL;
    TRY(start_flush(owner, &request));
    return MPI_Wait(&request, MPI_STATUS_IGNORE);
}

void buffered_detach(int owner)
{
    if (mpi_self()->send_buffers != NULL) {
        do { /* another thread may send meanwhile */
            flush(owner);
        } while (buffer_owned_by(owner)->messages.length > 0);
        *buffer_owned_by(owner) = (send_buffer_t){.sent = buffer_owned_by(owner)->sent};
    }
}

static int attach(int owner, void *address, MPI_Count size)
{
    send_buffer_t *buffer = buffer_owned_by(owner);
    size = address != MPI_BUFFER_AUTOMATIC ? size : 0;
    REQUIRE(size >= 0, MPI_ERR_ARG, "the size is negative (%ld)", size);
    REQUIRE(!buffer->is_attached, MPI_ERR_BUFFER, "a buffer is attached already");
    buffer->is_attached = size > 0 || address == MPI_BUFFER_AUTOMATIC;
    buffer->address = address;
    buffer->size = (size_t)size;
    return MPI_SUCCESS;
}

static int detach(int owner, void *buffer_addr, MPI_Count *size)
{
    REQUIRE_POINTER(buffer_addr);
    REQUIRE_POINTER(size);
    *(void **)buffer_addr = buffer_owned_by(owner)->address;
    *size = (MPI_Count)buffer_owned_by(owner)->size;
    buffered_detach(owner);
    return MPI_SUCCESS;
}

int MPI_Buffer_attach_c(void *buffer, MPI_Count size)
{
    ENTER();
    return attach(OF_THE_RANK, buffer, size);
}

int MPI_Buffer_detach_c(void *buffer_addr, MPI_Count *size)
{
    ENTER();
    return detach(OF_THE_RANK, buffer_addr, size);
}

int MPI_Buffer_flush(void)
{
    ENTER();
    return flush(OF_THE_RANK);
}

int MPI_Buffer_iflush(MPI_Request *request)
{
    ENTER();
    return start_flush(OF_THE_RANK, request);
}

#define DEFINE_BUFFER_CALLS(Kind, owner, use)                                                      \
    int MPI_##Kind##_attach_buffer_c(MPI_##Kind owner, void *buffer, MPI_Count size)               \
    {                                                                                              \
        ENTER();                                                                                   \
        use(found, owner);                                                                         \
        return attach(owner, buffer, size);                                                        \
    }                                                                                              \
    int MPI_##Kind##_detach_buffer_c(MPI_##Kind owner, void *buffer_addr, MPI_Count *size)         \
    {                                                                                              \
        ENTER();                                                                                   \
        use(found, owner);                                                                         \
        return detach(owner, buffer_addr, size);                                                   \
    }                                                                                              \
    int MPI_##Kind##_flush_buffer(MPI_##Kind owner)                                                \
    {                                                                                              \
        ENTER();                                                                                   \
        use(found, owner);                                                                         \
        return flush(owner);                                                                       \
    }                                                                                              \
    int MPI_##Kind##_iflush_buffer(MPI_##Kind owner, MPI_Request *request)                         \
    {                                                                                              \
        ENTER();                                                                                   \
        use(found, owner);                                                                         \
        return start_flush(owner, request);                                                        \
    }

DEFINE_BUFFER_CALLS(Comm, comm, USE_COMM)
DEFINE_BUFFER_CALLS(Session, session, USE_SESSION)
