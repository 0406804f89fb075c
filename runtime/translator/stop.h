/* A place at which the program's code has stopped, and the emulator takes over. */
#pragma once

#include "runtime/x86_64/float_state.h"
#include "runtime/x86_64/questions.h"

#include <stdbool.h>

typedef enum stop_kind {
    STOP_TURN,   /* its turn is over */
    STOP_LOOP,   /* a thread is in a loop that may be a spin */
    STOP_PAUSE,  /* a thread is about to pause, */
    STOP_ATOMIC, /* or to run an atomic instruction or a fence */
    STOP_SYSTEM_CALL,
    STOP_QUESTION
} stop_kind_t;

typedef struct stop {
    stop_kind_t kind;
    uintptr_t address;   /* where it goes on */
    uint64_t *registers; /* the program's, which may be changed; see runtime/x86_64/registers.h */
    float_state_t float_state;
    bool is_in_spin;   /* by the look of the code there */
    uintptr_t operand; /* of an atomic instruction; 0 for a fence */
    question_t question;
} stop_t;
