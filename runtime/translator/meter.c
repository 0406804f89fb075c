#include "runtime/translator/internal.h"

#include "models/hardware/core/model/reuse.h"

#include <sys/param.h>

#define SHORTEST_PIECE 20e-6 /* seconds */

enum {
    MOST_PIECES = 2048,
    LINES_PER_SLICE = SAMPLE_LENGTH / 2
};

static struct {
    meter_t *meter;
    const void *host_thread;
    uint64_t turn, turn_start, turn_end;
    size_t count;
    double piece_time;
    work_t pieces[MOST_PIECES];
} running;

static bool is_sampling(void)
{
    return guest->state.first_bucket != 0;
}

/* While a sample is recorded, the count is the position in it. */
static void start_slice(uintptr_t address, bool follows_call)
{
    meter_t *meter = running.meter;
    guest_state_t *state = &guest->state;
    slice_t slice = {UINT32_MAX, false};
    if (translator_host.is_timed) {
        slice = sampler_start(&meter->sampler, address, follows_call);
    }
    uint64_t to_turn_end = running.turn_end - MIN(running.turn_end, meter->instructions);
    state->first_bucket = slice.is_sampled ? CODE_POSITIONS : 0;
    state->count = state->first_count = slice.is_sampled ? 0 : meter->instructions;
    state->is_void = false;
    state->limit = state->first_count + slice.length;
    state->private_limit = state->first_count + MIN(slice.length, to_turn_end);
}

/* A long computation gets longer pieces. */
static work_t *open_piece(void)
{
    if (work_time(&running.pieces[running.count - 1]) >= running.piece_time) {
        if (running.count == MOST_PIECES) {
            running.count /= 2;
            running.piece_time *= 2;
            for (size_t i = 0; i < running.count; i++) {
                running.pieces[i] = running.pieces[2 * i];
                work_add(&running.pieces[i], &running.pieces[2 * i + 1], 1);
            }
        }
        running.pieces[running.count++] = (work_t){0};
    }
    return &running.pieces[running.count - 1];
}

static void learn(const instruction_t *code, uint64_t count, work_t *piece)
{
    meter_t *meter = running.meter;
    /* A stamp of 0 would say that the line was never used. */
    sample_t sample = {code, guest->blocks, guest->addresses, (uint32_t)count,
                       meter->instructions + 1};
    sampler_learn(&meter->sampler, &meter->spec, &sample, piece);
}

/* `code` is NULL if no whole sample has been recorded. */
static void end_slice(const instruction_t *code, bool is_last)
{
    meter_t *meter = running.meter;
    uint64_t count = guest->state.is_void ? 0 : guest->state.count - guest->state.first_count;
    if (translator_host.is_timed && count > 0) {
        work_t *piece = open_piece();
        if (is_sampling() && code != NULL) {
            learn(code, count, piece);
        } else {
            sampler_estimate(&meter->sampler, count, piece);
        }
        if (meter->may_fault) {
            uint64_t faults =
                page_faults_collect(&meter->page_faults, meter->instructions + count, is_last);
            piece->memory_time += (double)faults * meter->spec.fault_time;
        }
    }
    meter->instructions += count;
}

void meter_start(meter_t *meter, uint64_t turn)
{
    running.meter = meter;
    running.host_thread = __builtin_thread_pointer();
    running.turn = turn;
    running.turn_start = meter->instructions;
    running.turn_end = meter->instructions + turn;
    running.count = 1;
    running.piece_time = SHORTEST_PIECE;
    running.pieces[0] = (work_t){0};
    guest->state.program = meter->program;
    guest->state.base = traces_base_of(meter->copy);
    guest->state.call_site = meter->call_site;
    start_slice(meter->call_site, true);
}

size_t meter_stop(const work_t **pieces)
{
    end_slice(trace_store.instructions, true);
    guest->state.is_void = true;
    running.meter->call_site = guest->state.call_site;
    *pieces = running.pieces;
    return running.count;
}

bool meter_is_patient(void)
{
    return running.meter->patience > 0 && !guest->state.is_void;
}

bool meter_extend_turn(void)
{
    guest_state_t *state = &guest->state;
    uint64_t now = running.meter->instructions + state->count - state->first_count;
    uint64_t used = now - running.turn_start;
    if (now < running.turn_end || used >= running.meter->patience) {
        return false;
    }
    uint64_t more = MAX(running.turn, used / TURN_GROWTH);
    running.turn_end = now + more;
    state->private_limit = MIN(state->limit, state->count + more);
    return state->count < state->limit;
}

/* A rank in an endless loop may be waiting for another to abort the run. */
bool meter_reach_limit(uintptr_t address, const trace_t *trace)
{
    end_slice(trace_store.instructions, false);
    if (trace->is_private &&
        (trace->is_endless || running.meter->instructions >= running.turn_end)) {
        guest->state.is_void = true;
        guest->state.call_site = address;
        return true;
    }
    start_slice(address, false);
    return false;
}

/* It is timed as a loop that loads, if it copies, and stores a whole line at a time. */
static void move_lines(uintptr_t address, uint64_t to, uint64_t from, uint64_t lines)
{
#define LINE_ACCESS                                                                                \
    .vector_bytes = LINE_BYTES, .accesses = 1, .has_address = true, .is_tracked = true
    static const instruction_t loop[] = {
        {LINE_ACCESS, .results = {1, 1}, .reads = true},
        {LINE_ACCESS, .results = {REGISTER_UNUSED, REGISTER_UNUSED}, .position = 1, .writes = true,
         .fills_line = true, .ends_block = true}};
    start_slice(address, true);
    uint64_t count = 0;
    for (uint64_t line = 0; line < lines; line++) {
        guest->blocks[count] = from == 0;
        for (int i = from == 0; i < 2; i++, count++) {
            guest->addresses[count] = (i == 0 ? from : to) + line * LINE_BYTES;
            if (!is_sampling()) {
                *stamp_of(guest->addresses[count]) = (uint32_t)(guest->state.count + count);
            }
        }
    }
    guest->state.count += count;
    end_slice(loop, false);
}

void meter_move_string(uintptr_t address, string_move_t move)
{
    end_slice(trace_store.instructions, false);
    /* A longer one is a mistake, and is about to fault. */
    uint64_t lines = MIN(howmany(move.bytes, LINE_BYTES), LEAST_STAMPS);
    for (uint64_t done = 0; done < lines; done += LINES_PER_SLICE) {
        uint64_t offset = done * LINE_BYTES;
        move_lines(address, move.to + offset, move.from != 0 ? move.from + offset : 0,
                   MIN(lines - done, LINES_PER_SLICE));
    }
    start_slice(address + 1, true);
}

static page_faults_t *start_counting_faults(meter_t *meter)
{
    meter->may_fault = meter->spec.fault_time > 0;
    return &meter->page_faults;
}

page_faults_t *meter_page_faults(void)
{
    return start_counting_faults(running.meter);
}

bool meter_follows_caller(void)
{
    const void *own = __builtin_thread_pointer();
    return running.host_thread == own ||
           (running.meter != NULL && running.meter->thread_pointer == own);
}

void meter_expect_faults(meter_t *meter, const void *start, size_t bytes)
{
    page_faults_watch(start_counting_faults(meter), (uintptr_t)start, (uintptr_t)start + bytes);
}

void meter_start_handler(uintptr_t handler, uint64_t count)
{
    guest->state.count = count;
    end_slice(NULL, false);
    start_slice(handler, true);
}

void meter_end_handler(const guest_state_t *interrupted)
{
    end_slice(trace_store.instructions, false);
    guest->state = *interrupted;
    guest->state.is_void = true;
    guest->state.limit = guest->state.private_limit = 0;
}
