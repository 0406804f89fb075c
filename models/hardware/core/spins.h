/* A thread that spins takes emulated time, but little of the host's.
 *
 * When it may be spinning, one round of its loop is recorded, which tells what memory it reads. It
 * then waits until another thread has changed any of that. A loop that could also end by itself is
 * run ahead for some rounds, and waits at most for their time. */
#pragma once

#include "models/hardware/core/core.h"

struct spin *spins_new(void);

/* The running thread's code has stopped, and its work has yet to be spent. Returns whether that
 * code only spun. */
bool spins_note_code(void);

/* Its work has been spent, and its stores count as made. It stopped there, or else at a call. */
void spins_settle(const stop_t *stop);

/* Its call only read the clock. */
void spins_note_clock(void);

/* Its system call gives up the core, as a round of a spin may. */
void spins_yield(const stop_t *stop);

/* Fills in what concerns spins, as its code is about to go on. */
void spins_plan(meter_plan_t *plan);

/* Whether it has made a store that another thread waits for. */
bool spins_has_ended_one(void);

/* Where a thread waits for a store; 0 if it does not. */
uintptr_t spins_place_of(const thread_t *thread);
