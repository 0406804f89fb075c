/* clocks.c replaces the C library's clocks and sleeps. */
#pragma once

#include <stdbool.h>
#include <time.h>

/* What that clock shows as the run begins. */
time_t clocks_start_of(clockid_t clock_id);

/* Whoever links it defines the rest. This says whether the caller is the emulated program. */
bool clocks_are_emulated(void);

/* In seconds since the run began. */
double clocks_read(clockid_t clock_id);
void clocks_sleep(double seconds, bool is_absolute);
