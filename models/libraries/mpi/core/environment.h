/* What MPI_Init and sessions share. */
#pragma once

#include "models/libraries/mpi/core/rank.h"

#define HIGHEST_THREAD_LEVEL MPI_THREAD_FUNNELED

/* Opens the rank's device and makes the predefined communicators, the first time. */
void environment_open(void);

/* Sends that the program has let go of read its memory, which it may free next. */
void environment_finish_sends(void);
