/* Where a run's time went, for the job's record. */
#pragma once

/* Starts the trace and the count of traffic, if the job asks for them. Call once the NICs are
 * there. */
void account_start(void);

void account_finish(double run_time);
