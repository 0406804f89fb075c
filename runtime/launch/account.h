/* Where a run's time went, for the job's record. */
#ifndef ORRERY_LAUNCH_ACCOUNT_H
#define ORRERY_LAUNCH_ACCOUNT_H

/* Starts the trace and the count of traffic, if the job asks for them. Call once the NICs are
 * there. */
void account_start(void);

void account_finish(double run_time);

#endif
