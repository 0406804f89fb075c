/* What MPI_Init and sessions share. */
#pragma once

#include "models/libraries/mpi/core/rank.h"

/* Opens the rank's device and makes the predefined communicators, the first time. */
void environment_open(int thread_level);

/* Sends that the program has let go of read its memory, which it may free next. */
void environment_finish_sends(void);
