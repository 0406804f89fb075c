/* mpi-t3d, after MPICH's device for the Cray T3D (mpid/t3d in MPICH 1). Each pair of ranks has one
 * slot of 256 bytes, and the sender pushes a long message:
 *
 *   LONG                     ------>  match
 *                            <------  put the buffer's address
 *   put into the buffer      ------>
 *   fence, put               ------>  done
 *
 * With S(n) a packet's time through its slot, U(n) a put's, and o both MPI overheads:
 *   short, under 256 bytes:  o + S(n) + 2 n / node.copy_bandwidth
 *   long or synchronous:     o + S(0) + U(32) + U(n) + the flag; each leg waits for an MPI call
 *
 * The original sends a packet and its status in one put, and has no fences, as the T3D kept words
 * in order. Where nic.ordering says otherwise that would be unsafe, so the status follows apart. */
#include "models/libraries/mpi/slots/slots.h"

#include "models/libraries/shmem/remote.h"

#include <glib.h>

enum {
    PAYLOAD_BYTES = 256
};

static void invite(slots_t *slots, device_request_t *request, const long_message_t *message)
{
    invitation_t invitation = {
        .bytes = message->bytes, .address = request->data, .record = slots_watch(slots, request)};
    slots_invite(message->source, message->record, invitation);
}

static void push(const device_request_t *request, const invitation_t *invitation)
{
    if (invitation->bytes > 0) {
        remote_put(request->target, invitation->address, request->data, invitation->bytes);
        remote_fence();
    }
    slots_answer(request->target, invitation->record, OUTCOME_DONE);
}

static void *open_device(const params_t *params)
{
    ring_shape_t ring = {.depth = 1,
                         .payload_bytes = PAYLOAD_BYTES,
                         .status_rides_along =
                             (nic_ordering_t)param_read(params, PARAM_NIC_ORDERING) == NIC_IN_ORDER,
                         .poll_time = params->values[PARAM_RING_POLL_TIME]};
    double short_limit = MIN(PAYLOAD_BYTES - 1, param_read(params, PARAM_MPI_EAGER_LIMIT));
    return slots_open(params, (slots_design_t){ring, short_limit, invite, push});
}

const device_t mpi_t3d_device = {open_device,  slots_send,     slots_receive, slots_probe,
                                 slots_cancel, slots_progress, slots_report,  NULL};
