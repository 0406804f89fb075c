/* How the MPI twins divide a loop: as GCC's static schedule does. */
#pragma once

#include "../app.h"

typedef struct share {
    int start, end;
} share_t;

/* A rank's part of the iterations from start up to end. If there are too few, the last ranks get
 * none. */
static inline share_t share_of(const app_t *app, int rank, int start, int end)
{
    int each = (end - start) / app->ranks;
    int extra = (end - start) % app->ranks;
    int first = start + rank * each + (rank < extra ? rank : extra);
    return (share_t){first, first + each + (rank < extra)};
}

/* Collective. Iteration i has made row i, of `width` elements; every rank gets them all. */
void share_gather(const app_t *app, void *rows, int start, int end, int width, MPI_Datatype type);
