/* One send or receive, from its arguments to its status. */
#ifndef ORRERY_MPI_P2P_MESSAGE_H
#define ORRERY_MPI_P2P_MESSAGE_H

#include "models/mpi/datatype/buffer.h"
#include "models/mpi/p2p/request.h"

/* A ready send is a standard one, as in most libraries. */
typedef enum message_mode {
    MODE_RECEIVE,
    MODE_STANDARD,
    MODE_SYNCHRONOUS,
    MODE_BUFFERED
} message_mode_t;

typedef struct message {
    request_t request; /* unused in a blocking call */
    message_mode_t mode;
    buffer_t buffer;
    device_request_t address; /* envelope and target, from which each start begins afresh */
    device_request_t transfer;
    struct buffered *buffered;
} message_t;

/* Checks the peer, the tag and the communicator. */
int message_address(message_mode_t mode, int peer, int tag, MPI_Comm handle,
                    device_request_t *address);

int message_describe(message_t *message, message_mode_t mode, const void *address, int count,
                     MPI_Datatype datatype, int peer, int tag, MPI_Comm comm);

int message_start(message_t *message);

/* Blocks until the message is done, and concludes it. */
int message_wait(message_t *message, MPI_Status *status);

/* Makes a request of a copy of the message; one that is not persistent also starts. */
int message_publish(const message_t *message, bool is_persistent, MPI_Request *request);

/* buffered.c: sends a copy that counts against the attached buffer until it has gone. */
int buffered_send(const message_t *message, struct buffered **buffered);
device_request_t *buffered_transfer(struct buffered *buffered);
void buffered_release(struct buffered *buffered);

#endif
