/* All that Adlib asks of MPI: contiguous bytes from one rank to another, as in the mpjdev of Lim's
 * dissertation (www.hpjava.org/theses/slim). It has no derived datatypes and no collectives, so the
 * schedules pack their own messages. */
#pragma once

#include <stddef.h>

/* Travels as a message's tag, and so costs nothing. A receiver that finds another than its own has
 * caught ranks that disagree. Both parts are hashes. */
typedef struct signature {
    unsigned operation, arguments;
} signature_t;

struct mpj *mpj_open(int *rank, int *ranks);
void mpj_close(struct mpj *device);

double mpj_time(void);

/* Fills in the sides that are 0, as evenly as can be. */
void mpj_choose_sides(int ranks, int dimensions, int *sides);

/* For the messages from now on. */
void mpj_sign(signature_t signature);

/* These only start. The memory is the device's until mpj_wait(), which ends all that have started.
 * A peer is a rank of the job. */
void mpj_send(int peer, const void *data, size_t bytes);
void mpj_receive(int peer, void *data, size_t bytes);
void mpj_wait(void);

/* Ends only the oldest of those that have not ended. */
void mpj_wait_oldest(void);

/* Waits for the peer's next message, and returns its size. */
size_t mpj_probe(int peer);
