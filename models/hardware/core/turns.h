/* A rank whose memory others write runs its own code in short turns, and catches up with the global
 * clock before each. That is what lets a spin on a flag end. Work is in instructions. */
#pragma once

#include "config/params/params.h"

#include <stdint.h>

/* The running rank's next turn, after a call or after a turn that it has used up. Others may run
 * first. `work_since_call` includes that turn. */
uint64_t turn_after_call(cpu_model_t model);
uint64_t turn_after_turn(cpu_model_t model, uint64_t work_since_call);

/* The least turn of a thread with siblings. Theirs come first, if they are behind it. */
uint64_t turn_with_siblings(cpu_model_t model, uint64_t work_since_call);

/* A rank that has windows goes by its code, and waits only if that is a spin. */
typedef struct window_watch {
    int windows, shared_windows;
    bool was_spinning; /* as its last turn ended, with no call since */
    void (*serve)(bool wait);
} window_watch_t;

/* In place of turn_after_turn(). */
uint64_t turn_with_windows(cpu_model_t model, uint64_t work_since_call, window_watch_t *watch,
                           bool is_spinning);

/* Memory on that rank's node may have changed, so those that wait there look again. */
void turns_wake_node(int rank);

/* Where work takes no time, a thread that polls under a lock or by system calls would never let
 * another wake. So those take time once it has made several at one instant. */
typedef struct polling {
    uint64_t polls; /* that it made without stopping */
    uint64_t still_stops;
    double since;
} polling_t;

void turns_charge_polls(polling_t *polling, bool may_poll);
