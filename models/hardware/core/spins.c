#include "models/hardware/core/spins.h"

#include "models/hardware/core/coherence.h"
#include "models/hardware/node/scheduler.h"

#include <math.h>
#include <string.h>

#define ANY_LOOP 1 /* in place of an address, since a turn may end anywhere in a loop */
#define LONGEST_UNWATCHED_WAIT 100e-6

enum {
    MOST_WORDS = 48,
    LONGEST_ROUND = 400, /* instructions */
    FIRST_RUN = 160,
    LONGEST_RUN = 64 << 10,
    GROWTH = 8,
    DISTRUST = 64, /* so many times, a place that was no spin is passed by */
    CALLEES_BYTES = 64 << 10
};

typedef enum phase {
    WORKING,
    RECORDING,
    RUNNING_AHEAD
} phase_t;

typedef struct spin {
    phase_t phase;
    uintptr_t point; /* at which each round starts */
    double since;
    double owed; /* the time of its latest rounds */
    uint32_t run_length;
    int calls; /* since its code last ran, of those that a spin would not make */

    /* The round that is being recorded. */
    uintptr_t address;
    uint64_t registers[GENERAL_REGISTERS];
    uint32_t instructions, stops;
    bool is_second_try, has_changed_memory, reads_clock, reads_unwatched, is_work;
    uint64_t unmappings; /* of its team, when the words were last read */
    int word_count;
    struct word {
        const volatile uint64_t *address;
        uint64_t value;
    } words[MOST_WORDS];

    bool is_waiting;
    const thread_t *ended_by; /* whose store has been made, but is still ahead in time */
    double ends_at;
    uintptr_t distrusted;
    int distrust;
    uintptr_t last_atomic, last_operand;
    uint64_t last_value;
} spin_t;

spin_t *spins_new(void)
{
    return g_new0(spin_t, 1);
}

static const volatile uint64_t *word_at(uintptr_t address)
{
    return (const uint64_t *)(address - address % sizeof(uint64_t)); /* NOLINT(*-no-int-to-ptr) */
}

/* It may be on a stack, where a frame of the emulator now lies. */
__attribute__((no_sanitize_address)) static uint64_t read_word(const volatile uint64_t *word)
{
    return *word;
}

static bool may_be_unmapped(const spin_t *spin)
{
    return spin->unmappings != core_self()->first->team->meters.unmappings;
}

static bool has_changed(const spin_t *spin)
{
    if (may_be_unmapped(spin)) {
        return true;
    }
    bool has = false;
    for (const struct word *word = spin->words; word < spin->words + spin->word_count; word++) {
        has |= read_word(word->address) != word->value;
    }
    return has;
}

/* What lies below the stack pointer is overwritten by the emulator. */
static void watch(spin_t *spin, uintptr_t address)
{
    if (spin->registers[RSP] - 1 - address < CALLEES_BYTES) {
        return;
    }
    for (int i = 0; i < spin->word_count; i++) {
        if (spin->words[i].address == word_at(address)) {
            return;
        }
    }
    spin->is_work |= spin->word_count == MOST_WORDS;
    if (!spin->is_work) {
        spin->words[spin->word_count++] =
            (struct word){word_at(address), read_word(word_at(address))};
        spin->has_changed_memory = true; /* for all that is known */
    }
}

static void record(spin_t *spin, const sample_t *sample)
{
    spin->has_changed_memory |= has_changed(spin);
    for (struct word *word = spin->words; word < spin->words + spin->word_count; word++) {
        word->value = read_word(word->address);
    }
    const instruction_t *instruction = NULL;
    for (uint32_t i = 0; i < sample->count; i++) {
        instruction =
            i == 0 || instruction->ends_block ? &sample->code[sample->blocks[i]] : instruction + 1;
        spin->is_work |= instruction->operation >= OP_VECTOR &&
                         instruction->operation < OP_MICROCODE && !spin->reads_clock;
        spin->reads_unwatched |= instruction->reads && instruction->vector_bytes > sizeof(uint64_t);
        if (instruction->has_address && instruction->reads && !instruction->is_prefetch &&
            instruction->vector_bytes <= sizeof(uint64_t)) {
            watch(spin,
                  sample->addresses[i] +
                      (instruction->is_thread_local ? (uintptr_t)core_self()->thread_pointer : 0));
        }
    }
    spin->instructions += sample->count;
    spin->stops++;
}

static void claim_spinners(void)
{
    const GPtrArray *spinners = core_self()->first->team->spinners;
    for (guint i = 0; i < spinners->len; i++) {
        spin_t *spin = ((thread_t *)spinners->pdata[i])->core->spin;
        spin->ended_by = spin->ended_by == NULL && has_changed(spin) ? thread_self : spin->ended_by;
    }
}

static void release_spinners(void)
{
    GPtrArray *spinners = core_self()->first->team->spinners;
    for (guint i = 0; i < spinners->len; i++) {
        thread_t *thread = spinners->pdata[i];
        if (thread->core->spin->ended_by == thread_self) {
            thread->core->spin->ended_by = NULL;
            thread->core->spin->word_count = 0;
            thread->core->spin->phase = WORKING;
            thread->core->spin->ends_at =
                thread_self->clock + coherence_move_time(thread_self->seat, thread->seat);
            thread_rouse(thread, thread->core->spin->ends_at);
        }
    }
}

bool spins_has_ended_one(void)
{
    const GPtrArray *spinners = core_self()->first->team->spinners;
    for (guint i = 0; i < spinners->len; i++) {
        const spin_t *spin = ((thread_t *)spinners->pdata[i])->core->spin;
        if (spin->ended_by == NULL && has_changed(spin)) {
            return true;
        }
    }
    return false;
}

/* A spin is taken to run one instruction in each cycle. */
static double time_of(const spun_t *spun)
{
    double seconds =
        spun->pauses > 0 ? (double)spun->pauses * node_param(PARAM_THREAD_PAUSE_TIME) : 0;
    return spun->instructions > 0 ? seconds + (double)spun->instructions / cpu_ticks_per_second()
                                  : seconds;
}

bool spins_note_code(void)
{
    spin_t *spin = core_self()->spin;
    const spun_t *spun = meter_spun();
    spin->owed = time_of(spun);
    spin->phase = spun->is_all && !may_be_unmapped(spin) ? spin->phase : WORKING;
    if (spin->phase != WORKING) {
        record(spin, &spun->sample);
    }
    claim_spinners();
    return spun->is_all;
}

static void start_round(spin_t *spin, const stop_t *stop)
{
    spin->phase = RECORDING;
    spin->address = stop->address;
    memcpy(spin->registers, stop->registers, sizeof spin->registers);
    spin->instructions = spin->stops = 0;
    spin->has_changed_memory = false;
}

/* A thread that yields leaves its core to the others. */
static void wait_for_store(spin_t *spin, const stop_t *stop, double seconds)
{
    GPtrArray *spinners = core_self()->first->team->spinners;
    const window_watch_t *windows = &core_self()->first->watch;
    double until = thread_self->clock + seconds;
    g_ptr_array_add(spinners, thread_self);
    thread_sync();
    if (windows->windows > 0) {
        windows->serve(false);
    }
    bool waits = spin->phase != WORKING && !has_changed(spin) && !core_self()->has_signal;
    bool yields = waits && stop->kind == STOP_SYSTEM_CALL;
    spin->is_waiting = true;
    if (yields) {
        scheduler_sleep(thread_self);
    }
    if (waits) {
        thread_wait(THREAD_WAITING, until);
    }
    while (spin->ended_by != NULL) {
        thread_wait(THREAD_WAITING, INFINITY);
    }
    thread_linger(spin->ends_at - thread_self->clock);
    if (yields) {
        scheduler_wake(thread_self);
    }
    spin->is_waiting = false;
    g_ptr_array_remove(spinners, thread_self);
    if (spin->phase != WORKING && !has_changed(spin) && !core_self()->has_signal) {
        start_round(spin, stop);
        spin->is_second_try = false;
    } else {
        spin->phase = WORKING;
    }
}

static void end_round(spin_t *spin, const stop_t *stop)
{
    bool has_same_registers = stop->address == spin->address &&
                              memcmp(spin->registers, stop->registers, sizeof spin->registers) == 0;
    bool is_endless = has_same_registers && !spin->has_changed_memory;
    bool can_run_ahead = spin->stops == 1 && (stop->kind == STOP_PAUSE || stop->kind == STOP_LOOP);
    bool may_try_again = !spin->is_second_try && (has_same_registers || !can_run_ahead);
    if (spin->is_work || !(is_endless || spin->reads_clock || may_try_again || can_run_ahead)) {
        spin->phase = WORKING;
        spin->distrusted = spin->point;
        spin->distrust = DISTRUST;
    } else if (spin->reads_clock ||
               (is_endless && (spin->reads_unwatched || core_is_written_from_outside()))) {
        /* What it waits for is not seen coming, so it looks again, ever more rarely. */
        wait_for_store(spin, stop,
                       MIN((thread_self->clock - spin->since) / GROWTH, LONGEST_UNWATCHED_WAIT));
    } else if (is_endless) {
        wait_for_store(spin, stop, INFINITY);
    } else if (may_try_again) {
        start_round(spin, stop);
        spin->is_second_try = true;
    } else {
        spin->phase = RUNNING_AHEAD;
    }
}

static uintptr_t point_of(const stop_t *stop)
{
    return stop->kind == STOP_LOOP ? ANY_LOOP : stop->address;
}

static void reach_point(spin_t *spin, const stop_t *stop)
{
    if (spin->phase == RECORDING && point_of(stop) == spin->point) {
        end_round(spin, stop);
    } else if (spin->phase == WORKING && point_of(stop) == spin->distrusted && spin->distrust > 0) {
        spin->distrust--;
    } else if (spin->phase == WORKING) {
        start_round(spin, stop);
        spin->point = point_of(stop);
        spin->since = thread_self->clock;
        spin->run_length = FIRST_RUN;
        spin->unmappings = core_self()->first->team->meters.unmappings;
        spin->word_count = 0;
        spin->is_second_try = spin->reads_clock = spin->reads_unwatched = spin->is_work = false;
    }
}

/* Such as a second try at a lock that is still held, or the same fence again. */
static bool is_repeated(spin_t *spin, const stop_t *stop)
{
    uint64_t value = stop->operand != 0 ? read_word(word_at(stop->operand)) : 0;
    bool is = stop->address == spin->last_atomic && stop->operand == spin->last_operand &&
              value == spin->last_value;
    spin->last_atomic = stop->address;
    spin->last_operand = stop->operand;
    spin->last_value = value;
    return is;
}

void spins_settle(const stop_t *stop)
{
    spin_t *spin = core_self()->spin;
    bool has_run_ahead = spin->phase == RUNNING_AHEAD && stop != NULL && stop->kind != STOP_TURN &&
                         point_of(stop) == spin->point;
    thread_linger(has_run_ahead ? 0 : spin->owed);
    release_spinners();
    if (has_run_ahead) {
        uint32_t more = core_is_written_from_outside() ? spin->run_length / GROWTH
                                                       : spin->run_length * (GROWTH - 1);
        spin->run_length = MIN(spin->run_length + more, LONGEST_RUN);
        wait_for_store(spin, stop, spin->owed);
        return;
    }
    spin->phase = spin->phase == RUNNING_AHEAD ? WORKING : spin->phase;
    if (stop == NULL || stop->kind == STOP_SYSTEM_CALL || stop->kind == STOP_QUESTION) {
        spin->calls++;
    } else if (stop->kind == STOP_PAUSE || stop->kind == STOP_LOOP ||
               (stop->kind == STOP_ATOMIC && is_repeated(spin, stop))) {
        reach_point(spin, stop);
    }
}

void spins_note_clock(void)
{
    core_self()->spin->calls = 0;
    core_self()->spin->reads_clock = true;
}

void spins_yield(const stop_t *stop)
{
    core_self()->spin->calls = 0;
    reach_point(core_self()->spin, stop);
}

void spins_plan(meter_plan_t *plan)
{
    spin_t *spin = core_self()->spin;
    if (spin->calls > 0) { /* the call may have stored too */
        claim_spinners();
        release_spinners();
    }
    if (spin->calls > 0 || spin->instructions >= LONGEST_ROUND) {
        spin->phase = spin->calls == 0 && spin->phase == RUNNING_AHEAD ? RUNNING_AHEAD : WORKING;
    }
    spin->calls = 0;
    plan->is_recorded = spin->phase == RECORDING;
    plan->spin_length = spin->phase == RECORDING       ? LONGEST_ROUND - spin->instructions
                        : spin->phase == RUNNING_AHEAD ? spin->run_length
                                                       : 0;
    plan->passes_pauses &= spin->phase == WORKING && spin->distrust > 0;
}

uintptr_t spins_place_of(const thread_t *thread)
{
    const spin_t *spin = thread->core->spin;
    return spin != NULL && spin->is_waiting ? spin->address : 0;
}
