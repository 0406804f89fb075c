/* A claim's `assumes:`: parameters that it rests on, and the range of each over which it holds. */
#pragma once

#include "config/params/params.h"
#include "reports/claims/claim.h"

typedef struct assumption {
    param_id_t id;
    GPtrArray *tries; /* of param_change_t */
} assumption_t;

/* What became of a claim as one parameter was varied, in words. */
typedef struct sensitivity {
    const char *parameter, *value, *origin;
    const char *holds;   /* the values at which it does */
    GPtrArray *failures; /* a sentence for each of the others */
} sensitivity_t;

/* Fills in the claim's assumptions; `assumes` may be NULL. */
bool assumptions_read(claim_t *claim, const yaml_t *assumes, GError **error);

/* A sensitivity for each of the claim's assumptions. */
GPtrArray *assumptions_judge(const study_t *study, const verdict_t *nominal);
