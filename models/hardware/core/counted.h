/* Runs the ranks' code in the translator, for the counted model and for turns. */
#pragma once

#include "runtime/translator/meter.h"
#include "runtime/translator/translator.h"

/* Fills in how the host fails. */
void counted_init(translator_host_t host);

/* Its code runs with that thread pointer, or with the host thread's if that is NULL. */
void counted_add_rank(int rank, void *thread_pointer);

/* The running rank's, which is made when it is first asked for. */
meter_t *counted_meter(void);

/* For the running rank. The second spends the time of its work, and returns its instructions. */
void counted_start(uint64_t turn);
uint64_t counted_stop(void);
