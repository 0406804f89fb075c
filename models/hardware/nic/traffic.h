/* Who sent how much to whom, for a run that is to be explained. */
#pragma once

#include "models/engine/events.h"

#include <stddef.h>

enum {
    TRAFFIC_MOST_GROUPS = 64
};

typedef struct traffic {
    int groups, group_ranks; /* consecutive ranks are counted together */
    double bytes[TRAFFIC_MOST_GROUPS][TRAFFIC_MOST_GROUPS]; /* of payload, by source and target */

    /* A message of the kind that would take longest in all, with sizes taken by powers of two.
     * `typical_distance` is between its ranks; 0 if no payload went from one rank to another. */
    size_t typical_bytes;
    int typical_distance;
} traffic_t;

/* NULL unless it is being recorded. */
extern traffic_t *traffic_record;

/* Starts to record into zeroed memory. */
void traffic_start(traffic_t *record);

COLD void traffic_count_packet(int source, int target, size_t bytes);

/* Once a library tells of its messages, packets no longer stand for them. */
COLD void traffic_count_message(int source, int target, size_t bytes);
