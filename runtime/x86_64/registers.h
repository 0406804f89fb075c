/* The program's registers, as the dispatcher has saved them or as a signal's context has them. */
#pragma once

#include "runtime/x86_64/float_state.h"
#include "runtime/x86_64/trace.h"

#include <signal.h>
#include <ucontext.h>

/* An array of registers has the general ones by their numbers, and then the flags. */
enum {
    FLAGS_PLACE = GENERAL_REGISTERS,
    REGISTER_PLACES
};

/* The dispatcher saves rsp, r10 and r11 only with the first of these. The second has translated
 * code go on at that address with them. */
void registers_complete(uint64_t *registers);
void registers_go_on(const uint64_t *registers, uintptr_t address);

/* Of those that the dispatcher has saved. */
float_state_t registers_float_state(const uint64_t *registers);

/* The address that the trace's atomic instruction uses; 0 if it is only a fence. */
uintptr_t registers_operand(uint64_t *registers, const trace_t *trace);

/* From and to the context of a signal that interrupted code outside the translator. */
float_state_t registers_read(uint64_t *registers, const mcontext_t *context);
void registers_write(mcontext_t *context, const uint64_t *registers, uintptr_t address);

/* After registers_go_on(), makes that context go on in translation. */
void registers_enter(mcontext_t *context);

/* Goes on there with those, as after a system call. */
__attribute__((noreturn)) void registers_jump(const uint64_t *registers, uintptr_t address);

/* Calls a signal's handler so that a backtrace leads from it to the context's instruction. */
void registers_call_handler(int number, siginfo_t *info, ucontext_t *context,
                            void (*handler)(int, siginfo_t *, void *));

typedef struct system_call {
    uint64_t number, arguments[6];
    bool takes_guest_register;
} system_call_t;

/* These two need complete registers. */
system_call_t registers_system_call(const uint64_t *registers);
void registers_set_result(uint64_t *registers, long result);

/* A new thread or process sees the result 0, and has that stack unless it is 0. */
void registers_for_child(uint64_t *registers, uintptr_t stack);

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
