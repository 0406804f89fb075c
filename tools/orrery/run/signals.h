/* Waiting for runs in such a way that Ctrl-C and its like can be handled in good order. */
#pragma once

#include <signal.h>
#include <stdbool.h>

typedef struct signals {
    sigset_t awaited, blocked_before;
} signals_t;

/* Until they are released, interruptions come only through signals_wait(). */
signals_t signals_hold(bool wakes_for_children);
void signals_release(const signals_t *signals);

/* The signal that interrupted the wait; 0 if the time is up or a child has ended. */
int signals_wait(const signals_t *signals, double seconds);
