#include "runtime/x86_64/assembler.h"

#include <string.h>

#define BYTE(number) ((unsigned char)(number))

void put_bytes(code_t *code, const void *bytes, size_t count)
{
    memcpy(*code, bytes, count);
    *code += count;
}

void put_32(code_t *code, uint32_t number)
{
    put_bytes(code, &number, sizeof number);
}

static void put_rex(code_t *code, bool is_wide, int reg, int index, int base)
{
    int bits = is_wide << 3 | (reg >= R8) << 2 | (index >= R8) << 1 | (base >= R8);
    if (bits != 0) {
        PUT(code, BYTE(0x40 | bits));
    }
}

void put_memory(code_t *code, opcode_t opcode, int reg, address_t address)
{
    if (address.segment != 0) {
        PUT(code, address.segment);
    }
    if (address.is_32_bit) {
        PUT(code, 0x67);
    }
    put_rex(code, (opcode & WIDE) != 0, reg, address.index, address.base);
    bool has_base = address.base != NO_REGISTER;
    bool is_short = has_base && address.displacement == (int8_t)address.displacement;
    int mode = has_base ? 2 - is_short : 0;
    int index = address.index != NO_REGISTER ? address.index % 8 : RSP;
    int base = has_base ? address.base % 8 : RBP;
    PUT(code, BYTE(opcode), BYTE(mode << 6 | reg % 8 << 3 | RSP),
        BYTE(__builtin_ctz((unsigned)address.scale) << 6 | index << 3 | base));
    put_bytes(code, &address.displacement, is_short ? 1 : 4);
}

void put_move(code_t *code, int to, int from)
{
    put_rex(code, true, from, 0, to);
    PUT(code, 0x89, BYTE(0xc0 | from % 8 << 3 | to % 8));
}

void put_number(code_t *code, int to, uint64_t number)
{
    put_rex(code, true, 0, 0, to);
    PUT(code, BYTE(0xb8 + to % 8));
    put_bytes(code, &number, sizeof number);
}

void put_push(code_t *code, int reg)
{
    put_rex(code, false, 0, 0, reg);
    PUT(code, BYTE(0x50 + reg % 8));
}

void put_pop(code_t *code, int reg)
{
    put_rex(code, false, 0, 0, reg);
    PUT(code, BYTE(0x58 + reg % 8));
}

void put_keep_32(code_t *code, int reg)
{
    put_rex(code, false, reg, 0, reg);
    PUT(code, 0x89, BYTE(0xc0 | reg % 8 << 3 | reg % 8));
}

void put_rotate_right(code_t *code, int to, int from, int bits)
{
    PUT(code, 0xc4, BYTE((to < R8) << 7 | 0x40 | (from < R8) << 5 | 3), 0xfb, 0xf0,
        BYTE(0xc0 | to % 8 << 3 | from % 8), BYTE(bits));
}

code_t put_jump(code_t *code, int condition, const void *target)
{
    if (condition == ALWAYS) {
        PUT(code, 0xe9);
    } else {
        PUT(code, 0x0f, BYTE(0x80 | condition));
    }
    *code += 4;
    aim_jump(*code, target != NULL ? target : *code);
    return *code;
}

void aim_jump(code_t end, const void *target)
{
    int32_t distance = (int32_t)((const unsigned char *)target - end);
    memcpy(end - sizeof distance, &distance, sizeof distance);
}
