/* Node 0 serves locks and chunks of loops, in the order that the requests reach it.
 *
 *   lock    thread -> home: request     home -> thread: grant, with the changes it has not seen
 *   unlock  thread -> home: the changes it has made since its last unlock or join
 *   flush   an unlock and a lock of nothing
 *   chunk   thread -> home: request     home -> thread: iterations
 *
 * So a lock passes between two other nodes in two one-way trips. */
#pragma once

#include "cape_sim/monitor/node.h"

/* Locks that are held stay held. */
void home_start_team(team_t team);

void home_take_request(const note_t *note, GBytes *changes);

/* At a join: once that many releases have come, sends each thread what it has not seen. Returns the
 * changes that were released, for the caller to free. */
GPtrArray *home_catch_up(unsigned releases);

/* -1 if nobody holds it. */
int home_holder_of(uint64_t key);
