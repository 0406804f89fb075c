/* Time that communication takes away from the computation of a rank's first thread. */
#pragma once

/* Call before the next three. From then on a rank that computes keeps in step with the global
 * clock, which is slower on the host. */
void preemption_enable(void);

/* From events. It delays only a rank that is computing at that moment, and so not one on hold. */
void preemption_steal(int rank, double seconds);

/* Holds may overlap; the rank computes only while there is none. */
void preemption_hold(int rank);
void preemption_release(int rank);

/* Around the running rank's work: the second makes up for the time that it lost meanwhile. */
void preemption_begin(void);
void preemption_end(void);

/* Moves the running rank's clock on until it has had its CPU for that long. */
void preemption_compute(double seconds);
