/* The program's registers, as the dispatcher has saved them or as a signal's context has them. */
#pragma once

#include "runtime/x86_64/trace.h"

#include <ucontext.h>

typedef struct system_call {
    uint64_t number, arguments[6];
    bool takes_guest_register;
} system_call_t;

system_call_t registers_system_call(const uint64_t *registers);
void registers_set_result(uint64_t *registers, long result);

typedef struct string_move {
    uint64_t to, from, bytes; /* `from` is 0 if it only stores */
} string_move_t;

string_move_t registers_string(const uint64_t *registers, const trace_exit_t *exit);

/* In these, `point` is the last before the context's instruction; NULL outside the traces. */

/* The count of instructions that the slice had reached. */
uint64_t registers_count(const mcontext_t *context, const trace_point_t *point);

/* Makes them the program's own: exactly after a fault, and nearly after another signal. */
void registers_show_program(mcontext_t *context, const trace_point_t *point);

/* Undoes that, once a handler has returned. If it has chosen another place to go on, `state` is
 * changed to lead there. */
void registers_resume(mcontext_t *context, const mcontext_t *interrupted, const mcontext_t *shown,
                      guest_state_t *state);
