#pragma once

/* Evenly spaced ranks. */
typedef struct rank_set {
    int first, stride, count;
} rank_set_t;

static inline int rank_set_member(rank_set_t set, int position)
{
    return set.first + position * set.stride;
}
