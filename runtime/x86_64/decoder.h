/* What the translator needs to know of one of the program's instructions. Zydis decodes it. */
#pragma once

#include "runtime/x86_64/assembler.h"
#include "runtime/x86_64/questions.h"

typedef enum flow {
    FLOW_ON,
    FLOW_BRANCH,
    FLOW_COUNT_BRANCH, /* loop and jrcxz, which have only a short form */
    FLOW_JUMP,
    FLOW_CALL,
    FLOW_INDIRECT_JUMP,
    FLOW_INDIRECT_CALL,
    FLOW_RETURN,
    FLOW_SYSTEM_CALL,
    FLOW_QUESTION, /* only where a trace leaves it to the emulator */
    FLOW_STRING,   /* rep movs or rep stos */
    FLOW_LEAVE,    /* guest_leave() */
    FLOW_TRAP,     /* what follows it may not be code */
    FLOW_UNSUPPORTED
} flow_t;

typedef struct decoded {
    const unsigned char *bytes;
    const char *name;
    flow_t flow;
    gate_t gate;
    question_t question;
    instruction_t timing;
    uintptr_t target; /* of a direct branch, or of an operand that is relative to rip */
    bool is_rip_relative, is_comparison;
    address_t address;      /* if timing.has_address */
    int condition;          /* of a branch */
    int target_register;    /* of an indirect one; NO_REGISTER if it goes through memory */
    int size;               /* of a string's elements, or what a return pops besides */
    unsigned used, written; /* general registers, as bits */
    int stepped, step;      /* a register to which it only adds a constant, or NO_REGISTER */
} decoded_t;

decoded_t decode(const unsigned char *bytes);

/* Writes the instruction with that base and displacement in the place of rip's. */
bool decode_put_rebased(code_t *code, const decoded_t *instruction, int base, int displacement);

/* True only if the code there is sure to set the flags before it reads any. */
bool decode_flags_are_dead(const unsigned char *bytes);
