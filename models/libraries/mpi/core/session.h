/* Sessions. All of a rank's sessions, and its MPI_Init, share one device. */
#pragma once

#include "models/libraries/mpi/core/handle.h"

typedef struct session {
    MPI_Errhandler errors;
} session_t;

/* NULL if the handle is not a session's. The call's errors then go to the one found. */
session_t *session_find(MPI_Session handle);
#define USE_SESSION(name, handle) USE_HANDLE(session_t, name, session_find, HANDLE_SESSION, handle)
