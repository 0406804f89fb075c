/* A trace is the program's code from one address, on past forward branches that are not taken, up
 * to the first jump. Its translation also counts instructions, and either stamps the lines that it
 * uses or records a sample. Return addresses on the stack stay the program's own. */
#pragma once

#include "runtime/x86_64/decoder.h"

enum {
    TRACE_MOST_INSTRUCTIONS = 256,
    TRACE_MOST_CODE_BYTES = 64 << 10
};

typedef struct trace {
    /* Set by whoever asks for it. */
    uintptr_t address; /* relative to the guest's base, if `is_relative` */
    bool is_relative;  /* so it serves every copy of the program */
    uint8_t program;   /* which that is; 0 unless it is relative */
    bool is_sampled;
    bool is_free;                  /* it is not counted, being the emulator's own */
    bool is_volatile;              /* it may be rewritten at any time, so it checks itself */
    bool is_private;               /* to a rank, which can be stopped in it */
    bool is_stamped;               /* its accesses stamp their lines */
    bool has_gates, has_questions; /* it leaves to the dispatcher at those */

    size_t bytes;    /* of the program's */
    code_t entry;    /* of its first translation, which jumps to any later one */
    bool is_endless; /* it is a loop with no way out */
    bool is_outdated;
    bool hides_gates;  /* it has such instructions, and runs them like any other */
    gate_t gate;       /* with which it starts */
    address_t operand; /* of an atomic one; with `operand_target`, it is relative to rip */
    uintptr_t operand_target;
    int temporary, counter; /* r10 and r11, unless the program's code needs those */
    bool can_be_looked_up;
    bool is_examined, is_spin; /* the second is worked out when a turn needs it */
    struct trace *next;
} trace_t;

typedef enum exit_kind {
    EXIT_UNLINKED, /* a direct branch, for the first time */
    EXIT_LIMIT,
    EXIT_GATE,
    EXIT_OUTDATED,
    EXIT_SYSTEM_CALL,
    EXIT_QUESTION,
    EXIT_STRING,
    EXIT_UNSUPPORTED
} exit_kind_t;

typedef struct trace_exit {
    exit_kind_t kind;
    trace_t *trace;
    uintptr_t target; /* as the trace's address; of the next instruction, after a system call or
                         question */
    code_t jump;      /* to be aimed at the target's translation */
    bool is_sampled;  /* which that is */
    /* These make the system call: the second one whose child leaves the translator. Or they move
     * the string: the second before a sample. */
    code_t go_on[2];
    int element_bytes;
    bool copies;
    question_t question;
} trace_exit_t;

/* Where one of the program's instructions starts in the translations. */
typedef struct trace_point {
    code_t code;
    const trace_t *trace;
    uintptr_t address;
} trace_point_t;

/* Where the next of each kind goes. Exits are numbered from `exits`. */
typedef struct trace_store {
    code_t code;
    trace_exit_t *exits, *next_exit;
    trace_point_t *points, *next_point;
    instruction_t *instructions, *next_instruction;
    bool has_several_programs, has_gates;
} trace_store_t;

/* `base` is that of the copy that is read, or 0 if the trace is not relative. */
void trace_translate(trace_store_t *store, trace_t *trace, uintptr_t base);

/* Lets indirect branches find it. */
void trace_add_lookup(trace_store_t *store, trace_t *trace);

/* From now on, entering it leaves by EXIT_OUTDATED. */
void trace_retire(trace_store_t *store, trace_t *trace);
