/* An instruction, as far as its timing goes. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum operation {
    OP_MOVE, /* also a plain load or store, and whatever takes no unit */
    OP_INTEGER,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_VECTOR,
    OP_SHUFFLE,
    OP_CONVERT,
    OP_FLOAT_ADD,
    OP_FLOAT_MULTIPLY,
    OP_FLOAT_FMA,
    OP_FLOAT_DIVIDE,
    OP_FLOAT_ROOT,
    OP_MICROCODE, /* atomics, fences, string instructions and the like */
    OP_TRANSCENDENTAL,
    OP_BRANCH,
    OP_JUMP, /* also a direct call, and a return */
    OP_INDIRECT_JUMP,
    OP_COUNT
} operation_t;

enum {
    /* Registers are numbered from 1, and no instruction writes register 0. */
    REGISTER_COUNT = 64,
    REGISTER_UNUSED = REGISTER_COUNT - 1, /* as a result: none reads it */

    /* Only this much of an address is the same in every rank's copy of the code. */
    CODE_POSITIONS = 4096
};

typedef struct instruction {
    uint8_t operation;
    uint8_t sources[4], address_sources[2], results[2];
    uint8_t vector_bytes; /* 0 unless it works on floating-point or vector registers */
    uint8_t accesses;     /* to memory; a gather makes one for each lane */
    uint8_t length;
    uint16_t position;
    bool reads : 1, writes : 1;
    bool has_address : 1; /* which a sample records */
    bool is_tracked : 1;  /* if not, it is on the stack, a global, or beside one that is tracked */
    bool is_thread_local : 1; /* so its address is only an offset */
    bool is_prefetch : 1;
    bool fills_line : 1;   /* so a store need not fetch it */
    bool is_streaming : 1; /* it goes past the caches */
    bool is_single : 1;    /* in precision */
    bool is_fused : 1;     /* with the comparison before it */
    bool is_call : 1;      /* or a return */
    bool ends_block : 1;
} instruction_t;

/* Instructions as they ran. Where a basic block starts, `blocks` has its place in `code`. */
typedef struct sample {
    const instruction_t *code;
    const uint32_t *blocks;
    const uint64_t *addresses;
    uint32_t count;
    uint64_t time, own_time; /* the count of the first, as stamps have it and as its thread does */
    const struct stretches *stretches; /* NULL if those are the same */
} sample_t;

enum {
    SAMPLE_LENGTH = 8192,
    SAMPLE_MOST_LENGTH = SAMPLE_LENGTH + 1024 /* as it ends only between blocks */
};
