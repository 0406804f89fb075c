/* What an order does to its target's memory. */
#include "models/hardware/node/memory.h"
#include "models/libraries/mpi/datatype/op.h"
#include "models/libraries/mpi/rma/window.h"

#include <string.h>

static bool has_gaps(const order_t *order)
{
    MPI_Count bytes = (MPI_Count)MAX(order->data_bytes, order->result_bytes);
    return order->kind == ORDER_ACCESS &&
           !datatype_is_contiguous(order->type, (bytes - 1) / order->type->size + 1);
}

size_t order_combined_bytes(const order_t *order)
{
    return order->op != MPI_REPLACE ? order->data_bytes : 0;
}

size_t order_scattered_bytes(const order_t *order)
{
    return has_gaps(order)
               ? MAX(order->result_bytes, order_combined_bytes(order)) + order->data_bytes
               : 0;
}

void order_charge(const order_t *order)
{
    size_t combined = order_combined_bytes(order);
    if (has_gaps(order)) {
        memory_charge_copy(order_scattered_bytes(order));
    }
    if (combined > 0) {
        cpu_charge_reduction((double)combined / order->type->scalar_bytes, (double)combined);
    }
}

static void combine(const order_t *order, const char *data)
{
    const reduction_t reduction = {.op = order->op, .type = order->type};
    size_t bytes = order->data_bytes;
    if (!has_gaps(order)) {
        reduction_combine(&reduction, data, address_plus(order->address, order->type->true_lb),
                          bytes);
        return;
    }
    g_autofree char *packed = g_malloc(bytes);
    datatype_pack(order->type, order->address, packed, bytes);
    reduction_combine(&reduction, data, packed, bytes);
    datatype_unpack(order->type, order->address, packed, bytes);
}

void order_apply(const errand_t *errand, const char *data, char *result)
{
    const order_t *order = &errand->order;
    size_t written = order->data_bytes;
    datatype_pack(order->type, order->address, result, order->result_bytes);
    if (order->kind == ORDER_SWAP) {
        size_t bytes = order->result_bytes;
        written = memcmp(result, data + bytes, bytes) == 0 ? bytes : 0;
    }
    if (order_combined_bytes(order) > 0) {
        combine(order, data);
    } else {
        datatype_unpack(order->type, order->address, data, written);
    }
    if (written > 0) {
        cpu_note_write(window_world_rank(errand->window, window_rank(errand->window)));
    }
    datatype_release(order->type);
}
