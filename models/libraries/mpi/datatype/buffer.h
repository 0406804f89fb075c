/* A program's buffer as the contiguous bytes that a device moves. Data with gaps goes through a
 * packed copy, and each pass costs a copy's time. */
#pragma once

#include "models/libraries/mpi/datatype/datatype.h"

typedef struct buffer {
    void *address;
    datatype_t *type;
    size_t size;
    bool is_staged;
    char *bytes; /* between open and close */
} buffer_t;

/* Checks the three arguments that name a buffer. */
int buffer_describe(const void *address, MPI_Count count, MPI_Datatype datatype, buffer_t *buffer);
buffer_t buffer_of(const void *address, MPI_Count count, datatype_t *type);

/* With `load`, the bytes hold the buffer's data. */
void buffer_open(buffer_t *buffer, bool load);

/* The first `received` bytes go back to the program's memory. */
void buffer_close(buffer_t *buffer, size_t received);

/* The same two copies, for a staged buffer that stays open. */
void buffer_load(const buffer_t *buffer);
void buffer_store(const buffer_t *buffer, size_t received);
