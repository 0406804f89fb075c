/* Each process has its own copy of a stream, but all share the descriptors. So buffers are emptied
 * before another process can run. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

/* Writes what is waiting, and winds each file back to what the program has really read. */
void streams_hand_over(void);

/* In a new process, which then fails if it uses a stream that cannot be handed over. */
void streams_start_thread(void);

/* spare_streams.c: streams that every process has, for the files that a region opens. */
void spares_provide(int threads);
void spares_catch_up(void);

/* Returns a spare in place of the stream, or the stream if there is none. */
FILE *spares_adopt(FILE *stream);

/* False if it is no spare. */
bool spares_close(FILE *stream, int *outcome);
