/* A thread's end of the link to the monitors, and the count of the work it has done. */
#pragma once

#include "cape_sim/link.h"
#include "runtime/libc/common/replace.h"

/* NULL if no monitor runs this process: it was started by hand, or forked by the program. */
extern link_t *monitor_link;

/* Since the last call. */
extern effort_t thread_work;

void calls_attach(void);

/* In a new thread's process: waits until a monitor lets it start. */
void calls_start_thread(int thread);

/* The thread that this process runs; 0 in sequential code. */
int calls_thread(void);

/* Obeys the monitor's orders until it answers. */
answer_t monitor_call(call_t call);

/* Ends the run with this message. */
__attribute__((noreturn, format(printf, 1, 2))) void runtime_fail(const char *format, ...);

/* Zeroed memory that is only paid for when touched. `flags` has MAP_PRIVATE or MAP_SHARED. */
void *runtime_reserve(uintptr_t wanted_address, size_t bytes, int protection, int flags);
