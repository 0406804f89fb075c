/* The host's file behind an MPI file. Ranks share the process, so one of these serves all that
 * opened the file together. Each call acts at the caller's emulated time, and takes none.
 *
 * A negative result is an errno value with its sign changed. */
#pragma once

#include "models/libraries/mpi/io/view.h"

typedef struct storage {
    int descriptor;
    int reader; /* the same, unless the file is only written; see storage.c */
    MPI_Offset size_at_opening;
    MPI_Offset shared_position; /* counts as the memory of the file's rank 0 */
} storage_t;

int storage_open(const char *path, int amode, unsigned permissions, storage_t **storage);
int storage_close(storage_t *storage);
int storage_delete(const char *path);

MPI_Offset storage_size(const storage_t *storage);
int storage_resize(const storage_t *storage, MPI_Offset size);
int storage_reserve(const storage_t *storage, MPI_Offset size);

/* Reads or writes the image at that position, all at once. `*moved` falls short of its size after
 * an error, or at the end of the file. */
int storage_move(storage_t *storage, const view_t *view, MPI_Offset position, const image_t *image,
                 size_t *moved);

/* The class of error for a negative result. */
int storage_error_class(int result);
