/* Counts or measures the program's own code, as cpu.model says. */
#pragma once

void timing_start(void);

/* Adds the work since then to thread_work. A second call does nothing. */
void timing_stop(void);
