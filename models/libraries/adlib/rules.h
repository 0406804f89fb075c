/* How the arrays of one operation must relate. Each check takes two arguments with their names,
 * and blames the first. */
#pragma once

#include "models/libraries/adlib/plan.h"

void demand_same_type(const adlib_array_t *a, const char *name, const adlib_array_t *b,
                      const char *other);
void demand_same_shape(const adlib_array_t *a, const char *name, const adlib_array_t *b,
                       const char *other);
void demand_aligned(const adlib_array_t *a, const char *name, const adlib_array_t *b,
                    const char *other);

/* `a` is aligned with `b` without that dimension, and so is replicated over it. */
void demand_aligned_without(const adlib_array_t *a, const char *name, const adlib_array_t *b,
                            const char *other, int dimension);

/* `b` may be NULL. */
void demand_apart(const adlib_array_t *a, const char *name, const adlib_array_t *b,
                  const char *other);

void demand_integers(const adlib_array_t *a, const char *name);
void demand_mode(adlib_mode_t mode, const char *name);

/* Takes the mask, unless it is NULL, and checks it against the array that it masks. */
void plan_take_mask(plan_t *plan, const adlib_array_t *mask, const adlib_array_t *masked,
                    const char *other);
