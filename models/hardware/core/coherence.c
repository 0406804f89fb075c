#include "models/hardware/core/coherence.h"

#include "models/hardware/core/core.h"

enum {
    LINE_BITS = 10, /* a line that is forgotten costs only what the cache model finds */
    ORDERED_IN_A_ROW = 16
};

typedef struct line {
    uintptr_t number;
    const thread_t *user;
    const seat_t *seat;
    double arrives_at;
    int uses_in_a_row;
} line_t;

static line_t *place_of(uintptr_t number)
{
    return &core_self()->first->team->lines[number * 0x9e3779b97f4a7c15U >> (64 - LINE_BITS)];
}

/* The dynamic linker's locks are in common memory. No thread may stop while it holds one. */
bool coherence_needs_order(uintptr_t address)
{
    if (reuse_is_common(address) || core_self()->first->team->lines == NULL) {
        return !reuse_is_common(address);
    }
    const line_t *line = place_of(address / LINE_BYTES);
    return line->number != address / LINE_BYTES || line->user != thread_self ||
           line->uses_in_a_row < ORDERED_IN_A_ROW;
}

void coherence_take(uintptr_t address)
{
    team_t *team = core_self()->first->team;
    team->lines = team->lines != NULL ? team->lines : g_new0(line_t, 1 << LINE_BITS);
    thread_sync();
    core_t *core = core_self();
    line_t *line = place_of(address / LINE_BYTES);
    /* Others may have asked for it meanwhile, but it is on its way to the next for that long. */
    if (line->user != thread_self && core->held_line == address / LINE_BYTES &&
        thread_self->clock < core->held_until) {
        return;
    }
    if (line->number != address / LINE_BYTES) {
        *line = (line_t){address / LINE_BYTES, thread_self, thread_self->seat, 0, 0};
    }
    line->arrives_at = MAX(line->arrives_at, thread_self->clock) +
                       coherence_move_time(line->seat, thread_self->seat);
    core->held_line = line->number;
    core->held_until = line->arrives_at + node_param(PARAM_NODE_LATENCY) / 2;
    line->uses_in_a_row = line->user == thread_self ? line->uses_in_a_row + 1 : 1;
    line->user = thread_self;
    line->seat = thread_self->seat;
    thread_linger(line->arrives_at - thread_self->clock);
}
