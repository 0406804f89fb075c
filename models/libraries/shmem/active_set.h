/* What the collectives share: the PEs that take part, and the signals between them.
 *
 * A signal adds to a word of pSync, and its receiver takes it off again, which restores the array.
 * Each word has one sender. So a PE that runs ahead into a later call, even with the same pSync,
 * loses no signal and is not mistaken for another. */
#pragma once

#include "models/libraries/shmem/access.h"

/* The words of pSync. Most algorithms have one for each round. */
enum {
    MOST_ROUNDS = 21,
    SYNC_BARRIER = 0,
    SYNC_BROADCAST = SYNC_BARRIER + MOST_ROUNDS,
    SYNC_COLLECT = SYNC_BROADCAST + MOST_ROUNDS,
    SYNC_OFFSETS = SYNC_COLLECT + MOST_ROUNDS,
    SYNC_DOUBLING = SYNC_OFFSETS + MOST_ROUNDS,
    SYNC_TREE = SYNC_DOUBLING + MOST_ROUNDS,
    SYNC_MULTICAST = SYNC_TREE + MOST_ROUNDS,
    SYNC_WORDS
};

typedef struct active_set {
    rank_set_t pes;
    int size, own; /* positions count from 0 within the set */
    long *sync;
    int team; /* its slot; 0 for the world, and for a set that is no team */
} active_set_t;

/* Checks the arguments of a collective. */
active_set_t active_set_of(int start, int log_stride, int size, long *sync);

/* Positions wrap round. */
int active_set_wrap(const active_set_t *set, int position);
int active_set_pe(const active_set_t *set, int position);

void active_set_add(const active_set_t *set, int position, int word, long amount);
void active_set_signal(const active_set_t *set, int position, int word);
void active_set_await(const active_set_t *set, int word);
