/* Writes the few instructions that the translator adds. Each call moves *code past its own. */
#pragma once

#include "runtime/x86_64/guest.h"

typedef unsigned char *code_t;

typedef struct address {
    int base, index; /* either may be NO_REGISTER */
    int scale, displacement;
    unsigned char segment; /* its prefix, or 0 */
    bool is_32_bit;
} address_t;

enum {
    SEGMENT_FS = 0x64,
    SEGMENT_GS = 0x65
};

#define AT(base, displacement) ((address_t){base, NO_REGISTER, 1, displacement, 0, false})
#define IN_GUEST(index, scale, offset)                                                             \
    ((address_t){NO_REGISTER, index, scale, offset, SEGMENT_GS, false})
#define STATE(member) IN_GUEST(NO_REGISTER, 1, GUEST_OFFSET(state.member))

/* Those that take a register and memory; WIDE makes them 64-bit. */
typedef enum opcode {
    WIDE = 0x100,
    ADD_FROM = WIDE | 0x03,
    COMPARE_WITH = WIDE | 0x3b,
    STORE_32 = 0x89,
    STORE = WIDE | 0x89,
    LOAD = WIDE | 0x8b,
    LOAD_ADDRESS = WIDE | 0x8d,
    /* For these, the register's place holds more of the opcode. */
    COMPARE_BYTE = 0x80,    /* 7, and a byte follows */
    STORE_NUMBER_32 = 0xc7, /* 0, and four bytes follow */
    STORE_NUMBER = WIDE | 0xc7,
    JUMP_THROUGH = 0xff /* 4 */
} opcode_t;

enum {
    IF_NOT_BELOW = 3,
    IF_NOT_EQUAL = 5,
    ALWAYS = 16
};

void put_bytes(code_t *code, const void *bytes, size_t count);
#define PUT(code, ...)                                                                             \
    put_bytes(code, (const unsigned char[]){__VA_ARGS__},                                          \
              sizeof((const unsigned char[]){__VA_ARGS__}))

void put_32(code_t *code, uint32_t number);
void put_memory(code_t *code, opcode_t opcode, int reg, address_t address);
void put_move(code_t *code, int to, int from);
void put_number(code_t *code, int to, uint64_t number);
void put_push(code_t *code, int reg);
void put_pop(code_t *code, int reg);

/* These change no flag. */
void put_keep_32(code_t *code, int reg);
void put_rotate_right(code_t *code, int to, int from, int bits);

/* Returns the end of the jump, for aim_jump(). */
code_t put_jump(code_t *code, int condition, const void *target);
void aim_jump(code_t end, const void *target);
