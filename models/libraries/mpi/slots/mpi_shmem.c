/* mpi-shmem, after Brightwell, "A New MPI Implementation for Cray SHMEM" (2004). Each pair of ranks
 * has a ring of ring.depth slots, and the receiver fetches a long message:
 *
 *   LONG, with the buffer's address  ------>  match
 *                                    <------  blocking get, straight into the buffer
 *   done                             <------  put
 *
 * With S(n) a packet's time through its ring, G(n) a get's, and o both MPI overheads:
 *   short, up to mpi.eager_limit:  o + S(n) + 2 n / node.copy_bandwidth
 *   long or synchronous:           o + S(0) + G(n), from when the receiver is inside an MPI call */
#include "models/libraries/mpi/slots/slots.h"

#include "models/libraries/shmem/remote.h"

static void fetch(slots_t *slots, device_request_t *request, const long_message_t *message)
{
    (void)slots;
    if (message->bytes > 0) {
        remote_get(message->source, request->data, message->address, message->bytes);
    }
    slots_answer(message->source, message->record, OUTCOME_DONE);
    request->is_done = true;
}

static void *open_device(const params_t *params)
{
    return slots_open(
        params,
        (slots_design_t){.ring = {.depth = (size_t)param_read(params, PARAM_RING_DEPTH),
                                  .payload_bytes = (size_t)param_read(params, PARAM_RING_PACKET),
                                  .poll_time = params->values[PARAM_RING_POLL_TIME]},
                         .short_limit = param_read(params, PARAM_MPI_EAGER_LIMIT),
                         .receive_long = fetch});
}

const device_t mpi_shmem_device = {open_device,  slots_send,     slots_receive, slots_probe,
                                   slots_cancel, slots_progress, slots_report,  NULL};
