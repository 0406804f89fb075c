/* Reads a trace, and decides which of its accesses stamp their lines. */
#pragma once

#include "runtime/x86_64/trace.h"

typedef struct trace_plan {
    int count;
    decoded_t instructions[TRACE_MOST_INSTRUCTIONS];
    bool is_loop; /* its last instruction goes back to its first */
    int copies;   /* a short loop is unrolled, so that it stamps a line once */
    int periods[TRACE_MOST_INSTRUCTIONS]; /* an access is stamped in one of so many copies */
} trace_plan_t;

/* Also chooses the trace's registers. */
void trace_plan(trace_plan_t *plan, trace_t *trace, const unsigned char *bytes);
