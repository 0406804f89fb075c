#include "runtime/x86_64/questions.h"

#include "runtime/x86_64/registers.h"

#include <cpuid.h>
#include <string.h>

#define ARITHMETIC_FLAGS 0x8d5U
#define CARRY_FLAG 1U
#define LEAF_TOPOLOGY 0xbU
#define LEAF_TOPOLOGY_2 0x1fU
#define LEAF_AMD_TOPOLOGY 0x8000001eU

question_t question_that_trapped(const unsigned char *bytes)
{
    if (memcmp(bytes, "\x0f\x31", 2) == 0) {
        return (question_t){.kind = QUESTION_TICKS, .length = 2};
    }
    bool has_core = memcmp(bytes, "\x0f\x01\xf9", 3) == 0;
    return (question_t){.kind = has_core ? QUESTION_TICKS_AND_CORE : QUESTION_NONE, .length = 3};
}

/* What the processor can do stays the host's, which runs the code. Where the core lies does not. */
static void identify(const answers_t *answers, uint64_t *registers)
{
    unsigned leaf = (unsigned)registers[RAX];
    unsigned level = (unsigned)registers[RCX];
    unsigned cores = (unsigned)answers->cores_per_socket;
    unsigned core_bits = cores > 1 ? 32 - (unsigned)__builtin_clz(cores - 1) : 0;
    unsigned id = (unsigned)answers->socket << core_bits | (unsigned)answers->core % cores;
    unsigned words[4] = {0};
    __cpuid_count(leaf, level, words[0], words[1], words[2], words[3]);
    if (leaf == 1) {
        words[1] = (words[1] & 0xffffff) | id << 24;
    } else if (leaf == LEAF_TOPOLOGY || leaf == LEAF_TOPOLOGY_2) {
        /* Level 0 is a core's one hardware thread, and level 1 a socket's cores. */
        words[0] = level == 1 ? core_bits : 0;
        words[1] = level == 1 ? cores : level == 0;
        words[2] = level | (level < 2 ? level + 1 : 0) << 8;
        words[3] = id;
    } else if (leaf == LEAF_AMD_TOPOLOGY) {
        words[0] = id;
        words[1] = (unsigned)answers->core % cores;
        words[2] = (unsigned)answers->socket;
    }
    registers[RAX] = words[0];
    registers[RBX] = words[1];
    registers[RCX] = words[2];
    registers[RDX] = words[3];
}

void question_answer(question_t question, const answers_t *answers, uint64_t *registers)
{
    uint64_t place = (uint64_t)answers->domain << 12 | (uint64_t)answers->core % (1 << 12);
    if (question.kind == QUESTION_IDENTITY) {
        identify(answers, registers);
    } else if (question.kind == QUESTION_CORE) {
        registers[question.result] = place;
    } else if (question.kind == QUESTION_RANDOM) {
        registers[question.result] = question.bytes == 2 ? registers[question.result] : 0;
        memcpy(&registers[question.result], &answers->random, question.bytes);
        registers[FLAGS_PLACE] =
            (registers[FLAGS_PLACE] & ~(uint64_t)ARITHMETIC_FLAGS) | CARRY_FLAG;
    } else {
        registers[RAX] = (uint32_t)answers->ticks;
        registers[RDX] = answers->ticks >> 32;
        registers[RCX] = question.kind == QUESTION_TICKS_AND_CORE ? place : registers[RCX];
    }
}
