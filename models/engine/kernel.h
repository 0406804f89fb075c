/* What the scheduler asks of SimGrid's kernel. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct flow_link flow_link_t;

typedef struct kernel {
    /* Lets the clock run to that time, or until a flow ends. Returns the time that it has reached.
     */
    double (*wait_until)(double time);

    /* Wakes the actor, has it call `turn`, and returns when it has blocked again. It ends instead
     * if `turn` returns false. NULL where Orrery switches between threads by itself. */
    void (*run_actor)(void *actor, bool (*turn)(void));

    /* The max-min solver. A link has no latency, and a flow has more than no bytes. */
    flow_link_t *(*new_link)(double bandwidth, bool is_shared);
    void (*start_flow)(flow_link_t *const *links, size_t count, size_t bytes,
                       void (*done)(void *data, double time), void *data);
} kernel_t;
