/* For checks that follow single messages, and say in words what went wrong with one. */
#pragma once

#include "conformance.h"

/* A receive, with untouched bytes on both sides of its buffer. */
typedef struct inbox {
    unsigned char *data;
    int room;
    MPI_Request request;
    MPI_Status status;
} inbox_t;

/* How far a write outside a buffer is noticed. */
enum {
    MARGIN = 512
};

inbox_t inbox_new(int room);
inbox_t inbox_post(int room, int source, int tag, MPI_Comm comm);

/* Checks that the first `bytes` have the pattern, and that nothing else was written. */
void inbox_check(const inbox_t *inbox, int bytes, int label);

/* Waits for the receive, and checks that it got just that message. */
void inbox_expect(inbox_t *inbox, int bytes, int label);

/* Starts a send of a pattern to the rank on the right. */
MPI_Request send_right(int bytes, int label, int tag);

void finish(MPI_Request *request);

/* Returns when the device has had time to handle all that the ranks have started. */
void settle(void);
