#include "models/libraries/mpi/datatype/buffer.h"

#include "models/hardware/nic/port.h"

buffer_t buffer_of(const void *address, MPI_Count count, datatype_t *type)
{
    size_t size = (size_t)(count * type->size);
    return (buffer_t){(void *)address, type, size, size > 0 && !datatype_is_contiguous(type, count),
                      NULL};
}

int buffer_describe(const void *address, MPI_Count count, MPI_Datatype datatype, buffer_t *buffer)
{
    REQUIRE_COUNT(count);
    USE_TYPE(type, datatype);
    REQUIRE(type->is_committed, MPI_ERR_TYPE, "the datatype has not been committed");
    REQUIRE(!__builtin_mul_overflow(count, type->size, &(MPI_Count){0}), MPI_ERR_COUNT,
            "%ld items of %ld bytes are more than any memory holds", count, type->size);
    bool has_data = count > 0 && type->size > 0;
    REQUIRE(!has_data || address != MPI_IN_PLACE, MPI_ERR_BUFFER,
            "MPI_IN_PLACE is not allowed here");
    REQUIRE(!has_data || address != NULL || type->true_lb != 0, MPI_ERR_BUFFER,
            "the buffer is a null pointer");
    *buffer = buffer_of(address, count, type);
    return MPI_SUCCESS;
}

void buffer_load(const buffer_t *buffer)
{
    datatype_pack(buffer->type, buffer->address, buffer->bytes, buffer->size);
    memory_charge_copy(buffer->size);
}

void buffer_store(const buffer_t *buffer, size_t received)
{
    datatype_unpack(buffer->type, buffer->address, buffer->bytes, received);
    memory_charge_copy(received);
}

G_GNUC_NO_INLINE static void stage(buffer_t *buffer, bool load)
{
    datatype_hold(buffer->type);
    buffer->bytes = g_malloc(buffer->size);
    if (load) {
        buffer_load(buffer);
    }
}

void buffer_open(buffer_t *buffer, bool load)
{
    if (buffer->is_staged) {
        stage(buffer, load);
    } else {
        buffer->bytes = address_plus(buffer->address, buffer->type->true_lb);
    }
}

G_GNUC_NO_INLINE static void unstage(const buffer_t *buffer, size_t received)
{
    buffer_store(buffer, received);
    g_free(buffer->bytes);
    datatype_release(buffer->type);
}

void buffer_close(buffer_t *buffer, size_t received)
{
    if (buffer->is_staged && buffer->bytes != NULL) {
        unstage(buffer, received);
    }
    buffer->bytes = NULL;
}
