/* A value varies if it is made from what the last round left, as a counter is. A loop none of whose
 * branches depends on such a value takes the same way until its memory is changed from outside. */
#include "runtime/x86_64/spin.h"

#include "runtime/x86_64/decoder.h"

enum {
    MOST_INSTRUCTIONS = 32,
    ROUNDS = 3 /* in which a value that is loaded anew gets to the branch that tests it */
};

typedef struct loop {
    int count;
    decoded_t instructions[MOST_INSTRUCTIONS];
} loop_t;

/* Branches are followed backwards, and passed by otherwise. */
static bool read_loop(const unsigned char *start, loop_t *loop)
{
    const unsigned char *next = start;
    for (loop->count = 0; loop->count < MOST_INSTRUCTIONS;) {
        const decoded_t *decoded = &loop->instructions[loop->count];
        loop->instructions[loop->count++] = decode(next);
        if (decoded->flow == FLOW_JUMP ||
            (decoded->flow == FLOW_BRANCH && decoded->target <= (uintptr_t)next)) {
            next = (const unsigned char *)decoded->target; /* NOLINT(*-no-int-to-ptr) */
        } else if (decoded->flow == FLOW_ON || decoded->flow == FLOW_BRANCH) {
            next += decoded->timing.length;
        } else {
            return false;
        }
        if (next == start) {
            return true;
        }
    }
    return false;
}

static bool name_same_memory(const decoded_t *a, const decoded_t *b)
{
    if (a->is_rip_relative || b->is_rip_relative) {
        return a->is_rip_relative && b->is_rip_relative && a->target == b->target;
    }
    return a->address.base == b->address.base && a->address.index == b->address.index &&
           a->address.displacement == b->address.displacement;
}

/* Each place in memory counts as one more register, numbered by the first access to it. */
static int place_of(const loop_t *loop, const decoded_t *access)
{
    const decoded_t *first = loop->instructions;
    while (first->timing.accesses == 0 || !name_same_memory(first, access)) {
        first++;
    }
    return REGISTER_COUNT + (int)(first - loop->instructions);
}

static bool reads_what_varies(const loop_t *loop, const decoded_t *decoded, const bool *varies)
{
    const instruction_t *timing = &decoded->timing;
    bool does =
        timing->reads && (varies[place_of(loop, decoded)] || varies[timing->address_sources[0]] ||
                          varies[timing->address_sources[1]]);
    for (size_t i = 0; i < sizeof timing->sources; i++) {
        does = does || varies[timing->sources[i]];
    }
    return does;
}

/* In round 0, all that the loop writes is taken to vary. */
bool code_is_spin(const unsigned char *start)
{
    loop_t loop;
    bool varies[REGISTER_COUNT + MOST_INSTRUCTIONS] = {false};
    if (!read_loop(start, &loop)) {
        return false;
    }
    for (int round = 0; round <= ROUNDS; round++) {
        for (const decoded_t *at = loop.instructions; at < loop.instructions + loop.count; at++) {
            bool is_varying = round == 0 || reads_what_varies(&loop, at, varies);
            if (round == ROUNDS && at->flow == FLOW_BRANCH && is_varying) {
                return false;
            }
            varies[at->timing.results[0]] = varies[at->timing.results[1]] = is_varying;
            /* An atomic instruction that fails, as on a lock that is held, changes nothing. */
            if (at->timing.writes && at->timing.operation != OP_MICROCODE) {
                varies[place_of(&loop, at)] = is_varying;
            }
        }
    }
    return true;
}
