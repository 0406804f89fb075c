/* Times a rank's code on the host, for the measured model. */
#pragma once

/* The CPU time of the host's calling thread, in seconds. */
double measured_cpu_time(void);

void measured_start(void);

/* Returns the seconds since then, without those that timing and translating took. */
double measured_stop(void);
