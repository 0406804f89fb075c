/* Between the translator's files. */
#pragma once

#include "runtime/translator/meter.h"
#include "runtime/translator/translator.h"
#include "runtime/x86_64/registers.h"

/* The guest's base for code that is in no shared copy. No address is near it. */
#define NO_BASE ((uint64_t)1 << 63)

extern translator_host_t translator_host;

/* traces.c */
extern trace_store_t trace_store;
void traces_init(void);
uint64_t traces_base_of(int copy); /* of the running program */

/* Translates it if need be. NULL if the program may not run what is there. */
trace_t *traces_find(uintptr_t address, bool is_sampled);

/* The code there, if any, may have changed. */
void traces_drop(uintptr_t start, uintptr_t end);

/* The last point up to that place in the translations; NULL if it is not in them. */
const trace_point_t *traces_point_at(uintptr_t code);

/* code_map.c: the process's executable memory. */
typedef struct code_region {
    uintptr_t start, end;
    bool is_volatile; /* it can be written without a system call */
    bool is_free;
} code_region_t;

void code_map_init(void);
const code_region_t *code_map_find(uintptr_t address);

/* Returns whether any region that has been found lay there. */
bool code_map_drop(uintptr_t start, uintptr_t end);

/* meter.c. The first returns true if the turn is over. */
bool meter_reach_limit(uintptr_t address, const trace_t *trace);
void meter_move_string(uintptr_t address, string_move_t move);
meter_t *meter_running(void);
page_faults_t *meter_page_faults(meter_t *meter);
bool meter_follows_caller(void); /* the calling thread of the host */

/* A thread with siblings is also looked at early in a slice. True if that is all that is due. */
bool meter_has_siblings(void);
bool meter_put_off_look(void);

/* Outside a spin, a patient meter's turn goes on. True if its slice does too. */
bool meter_is_patient(void);
bool meter_extend_turn(void);

/* Around a signal's handler. The slice that it interrupted had got to `count`. */
void meter_start_handler(uintptr_t handler, uint64_t count);
void meter_end_handler(const guest_state_t *interrupted);

/* system_calls.c. Returns false for a call that is not the translator's affair. */
bool system_call_make(uint64_t *registers, bool is_emulators);
bool system_call_clones(uint64_t number);

/* signals.c */
long signals_set_action(int number, const void *action, void *former);
void signals_deliver_deferred(void);
