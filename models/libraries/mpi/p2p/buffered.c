/* Buffered sends. The attached buffer sets how much may be under way, but the copies are kept
 * elsewhere, so it never fragments. */
#include "models/hardware/nic/port.h"
#include "models/libraries/mpi/p2p/message.h"

struct buffered {
    task_t task;
    int uses;
    device_request_t transfer;
    char copy[];
};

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
    mpi_self()->send_buffer_used -= buffered->transfer.capacity + MPI_BSEND_OVERHEAD;
    mpi_self()->detached_sends--;
    buffered_release(buffered);
    return true;
}

int buffered_send(const message_t *message, struct buffered **buffered)
{
    mpi_rank_t *self = mpi_self();
    size_t bytes = message->buffer.size;
    size_t needed = bytes + MPI_BSEND_OVERHEAD;
    if (self->send_buffer_used + needed > self->send_buffer_size) {
        progress_poll();
    }
    REQUIRE(self->send_buffer_used + needed <= self->send_buffer_size, MPI_ERR_BUFFER,
            "the message needs %zu bytes, but MPI_Buffer_attach gave %zu, and %zu are in use",
            needed, self->send_buffer_size, self->send_buffer_used);
    struct buffered *sent = g_malloc(sizeof *sent + bytes);
    sent->task.advance = release_when_sent;
    sent->uses = 2;
    message_prepare(&sent->transfer, &message->address);
    sent->transfer.data = sent->copy;
    sent->transfer.capacity = bytes;
    datatype_pack(message->buffer.type, message->buffer.address, sent->copy, bytes);
    memory_charge_copy(bytes);
    self->send_buffer_used += needed;
    self->detached_sends++;
    transfer_send(&sent->transfer);
    task_start(&sent->task);
    *buffered = sent;
    return MPI_SUCCESS;
}

int MPI_Buffer_attach(void *buffer, int size)
{
    ENTER();
    REQUIRE_COUNT(size);
    REQUIRE(mpi_self()->send_buffer_size == 0, MPI_ERR_BUFFER, "a buffer is attached already");
    mpi_self()->send_buffer = buffer;
    mpi_self()->send_buffer_size = (size_t)size;
    return MPI_SUCCESS;
}

int MPI_Buffer_detach(void *buffer_addr, int *size)
{
    ENTER();
    REQUIRE_POINTER(buffer_addr);
    REQUIRE_POINTER(size);
    mpi_rank_t *self = mpi_self();
    while (self->send_buffer_used > 0) {
        progress_wait();
    }
    *(void **)buffer_addr = g_steal_pointer(&self->send_buffer);
    *size = (int)self->send_buffer_size;
    self->send_buffer_size = 0;
    return MPI_SUCCESS;
}
