/* Grids and their groups. Inside the library a group is a "team", since MPI has the word. */
#pragma once

#include "models/libraries/adlib/library.h"

#define FREE (-1)

/* It lists no ranks: its positions are the first members of its parent. Equal grids are one. */
typedef struct adlib_layout {
    adlib_group_t parent; /* without a grid, all ranks */
    int dimensions, size;
    int sides[ADLIB_MOST_DIMENSIONS];
} layout_t;

/* Returns whether that rank of the job is in the grid. */
bool layout_locate(const layout_t *grid, int rank, int *coordinates);

adlib_group_t team_of_all(void);
void team_check(const adlib_group_t *group, const char *name);
void team_check_dimension(const adlib_group_t *group, int dimension);

int team_size(const adlib_group_t *group);

/* From a member's number to its rank in the job, and back; -1 for a rank that is no member. */
int team_rank(const adlib_group_t *group, int member);
int team_member(const adlib_group_t *group, int rank);

bool team_has_caller(const adlib_group_t *group);
bool team_equals(const adlib_group_t *a, const adlib_group_t *b);
bool team_contains(const adlib_group_t *outer, const adlib_group_t *inner);

/* That member alone. */
adlib_group_t team_of_member(const adlib_group_t *group, int member);

/* The caller's neighbours along one dimension of a grid that it is in, and itself. */
adlib_group_t team_along(const layout_t *grid, int dimension);
