/* clocks.c replaces the C library's clocks and sleeps. Whoever links it defines these. */
#pragma once

#include <stdbool.h>

/* Whether the caller is the emulated program. */
bool clocks_are_emulated(void);

/* In seconds since the run began. */
double clocks_read(void);
void clocks_sleep(double seconds, bool is_absolute);
