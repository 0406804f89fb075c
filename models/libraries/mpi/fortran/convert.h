/* Fortran's arguments as C's. Handles, integers and statuses need no converting. */
#pragma once

#include "models/libraries/mpi/core/rank.h"

/* The symbol needs no prototype: only Fortran calls it. */
#define FORTRAN_BINDING __attribute__((visibility("default")))

/* Places in the common block that mpif.h declares. */
enum {
    SENTINEL_BOTTOM,
    SENTINEL_IN_PLACE,
    SENTINEL_STATUS_IGNORE,
    SENTINEL_STATUSES_IGNORE = SENTINEL_STATUS_IGNORE + sizeof(MPI_Status) / sizeof(int)
};

static inline bool fortran_is_sentinel(const void *address, int sentinel)
{
    const int *block = thread_self != NULL ? mpi_self()->fortran_sentinels : NULL;
    return block != NULL && address == block + sentinel;
}

static inline void *fortran_buffer(const void *address)
{
    return fortran_is_sentinel(address, SENTINEL_BOTTOM)     ? MPI_BOTTOM
           : fortran_is_sentinel(address, SENTINEL_IN_PLACE) ? MPI_IN_PLACE
                                                             : (void *)address;
}

static inline MPI_Status *fortran_status(MPI_Status *status)
{
    bool is_ignored = fortran_is_sentinel(status, SENTINEL_STATUS_IGNORE) ||
                      fortran_is_sentinel(status, SENTINEL_STATUSES_IGNORE);
    return is_ignored ? MPI_STATUS_IGNORE : status;
}

/* For the caller to free. */
static inline char *fortran_text_in(const char *text, size_t length)
{
    return g_strstrip(g_strndup(text, length));
}

/* Room for any text that MPI returns; it stays as it starts if the call gives none. */
#define FORTRAN_TEXT_ROOM (MPI_MAX_INFO_VAL + 1)
#define FORTRAN_NO_TEXT "\x01"

static inline void fortran_text_out(char *to, size_t length, const char *text)
{
    for (size_t i = 0; *text != FORTRAN_NO_TEXT[0] && i < length; i++) {
        to[i] = (char)(*text != '\0' ? *text++ : ' ');
    }
}
