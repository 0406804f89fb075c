/* A value varies if it is made from what the last round left, as a counter is. A loop none of whose
 * branches depends on such a value takes the same way until its memory is changed from outside. */
#include "runtime/x86_64/spin.h"

#include "runtime/x86_64/decoder.h"

enum {
    MOST_INSTRUCTIONS = 32,
    MOST_DECODED = 1000, /* on all the ways that are tried */
    ROUNDS = 3           /* in which a value that is loaded anew gets to the branch that tests it */
};

typedef struct loop {
    int count;
    decoded_t instructions[MOST_INSTRUCTIONS];
} loop_t;

/* Seeks a way from `next` back to the start. A branch that leads backwards is first tried as taken,
 * and any other as not, but compilers also put a loop's exit before it. */
static bool read_loop(uintptr_t start, uintptr_t next, loop_t *loop, int *budget)
{
    int count = loop->count;
    if (count > 0 && next == start) {
        return true;
    }
    if (count == MOST_INSTRUCTIONS || --*budget < 0) {
        return false;
    }
    const decoded_t *decoded = &loop->instructions[count];
    loop->instructions[count] = decode((const unsigned char *)next); /* NOLINT(*-no-int-to-ptr) */
    bool is_branch = decoded->flow == FLOW_BRANCH;
    bool jumps = decoded->flow == FLOW_JUMP || (is_branch && decoded->target <= next);
    int ways = is_branch
                   ? 2
                   : jumps || (decoded->flow == FLOW_ON && decoded->question.kind == QUESTION_NONE);
    for (int way = 0; way < ways; way++, jumps = !jumps) {
        loop->count = count + 1;
        if (read_loop(start, jumps ? decoded->target : next + decoded->timing.length, loop,
                      budget)) {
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
    loop_t loop = {0};
    bool varies[REGISTER_COUNT + MOST_INSTRUCTIONS] = {false};
    if (!read_loop((uintptr_t)start, (uintptr_t)start, &loop, &(int){MOST_DECODED})) {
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
