/* What a device has been asked to do and has not yet done, so that a job that is stuck can say
 * which of those things it waits for in vain. All but the last call are about the running rank. */
#pragma once

#include "models/libraries/mpi/device.h"

typedef enum duty {
    DUTY_SEND,
    DUTY_RECEIVE,
    DUTY_BARRIER
} duty_t;

void ledger_init(void);

/* Each comes before the device gets the request. */
void ledger_add(const device_request_t *request, duty_t duty);
void ledger_add_cancel(const device_request_t *request, duty_t duty);

void ledger_note_match(const device_request_t *receive);
void ledger_note_probe(const envelope_t *wanted, bool has_found);

/* Forgets the requests that are done, before their owners free them. Returns whether any was. */
bool ledger_settle(void);

/* The likeliest reason why nothing more happens, or NULL. The caller frees it. */
char *ledger_find_fault(void);
