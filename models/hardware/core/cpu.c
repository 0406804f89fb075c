#include "models/hardware/core/cpu.h"

#include "models/engine/engine.h"
#include "models/hardware/core/counted.h"
#include "models/hardware/core/turns.h"
#include "runtime/translator/measured.h"
#include "runtime/x86_64/float_state.h"
#include "runtime/x86_64/thread_pointer.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

/* A rank that reads its clock this often in a row, with no other call and next to no work between,
 * is waiting for a time to come. Each further reading then takes a tick, so that it ends soon.
 * After every so many more, the others catch up, since one of them may end the run. */
#define IDLE_READINGS 1000
#define IDLE_OPERATIONS 100
#define IDLE_TICK 1e-6

#define PATIENT_TURN 1000000 /* instructions */

typedef struct core {
    _Alignas(CACHE_LINE_BYTES) uint64_t turn;
    uint64_t work_since_call;
    uint64_t work_since_reading; /* in instructions, if they are counted */
    double speed;
    double last_reading;
    int idle_readings;
    uint8_t pauses_since_reading;
    bool watches_memory;
    float_state_t float_state;
    window_watch_t watch;
    void (*after_code)(void);
} core_t;

static struct {
    core_t *cores;
    cpu_model_t model;
    bool counts_code, times_code, keeps_counter, declared_only, translates;
    double host_speed;
    cpu_program_t program;
    void *host_thread_pointer; /* NULL unless ranks have their own */
} cpu;

static _Thread_local bool has_control __attribute__((tls_model("initial-exec")));
static _Thread_local bool is_rank_thread __attribute__((tls_model("initial-exec")));

/* A child that the program forks is a process of the host, and must not run the other ranks. */
static void on_forked(void)
{
    has_control = false;
}

void cpu_init(const params_t *params, bool declared_only)
{
    cpu.model = (cpu_model_t)param_read(params, PARAM_CPU_MODEL);
    cpu.counts_code = cpu.model == CPU_COUNTED && !declared_only;
    cpu.times_code = cpu.model == CPU_MEASURED && !declared_only;
    cpu.declared_only = declared_only;
    cpu.host_speed = cpu.times_code ? param_read(params, PARAM_CPU_HOST_SPEED) : 0;
    cpu.cores = job_rank_array(sizeof(core_t));
    for (int rank = 0; rank < job_size(); rank++) {
        cpu.cores[rank].speed = job_rank(rank)->host->speed;
        cpu.cores[rank].float_state = FLOAT_STATE_DEFAULT;
    }
    compute_init(params);
    is_rank_thread = true;
    pthread_atfork(NULL, NULL, on_forked);
}

static void *thread_pointer_of(int rank)
{
    const job_program_t *program = job_rank(rank)->program;
    char *const *pointers = cpu.program.copies[program->number].thread_pointers;
    return pointers != NULL ? pointers[rank - program->first_rank] : NULL;
}

/* A function apart, so that it finds the variables anew once the thread pointer has changed. */
__attribute__((noinline)) static void mark_own_thread(void)
{
    is_rank_thread = has_control = true;
}

static void take_control(core_t *core)
{
    has_control = false;
    if (cpu.host_thread_pointer != NULL) {
        thread_pointer_set(cpu.host_thread_pointer);
    }
    double measured = cpu.times_code ? measured_stop() : 0;
    core->float_state = float_state_swap(FLOAT_STATE_DEFAULT);
    core->pauses_since_reading = core->pauses_since_reading > 0 ? 2 : 1;
    if (cpu.translates) {
        core->work_since_reading += counted_stop();
    }
    if (cpu.times_code) {
        cpu_charge(measured * cpu.host_speed, 0);
    }
    if (core->after_code != NULL) {
        core->after_code();
    }
}

bool cpu_pause(void)
{
    if (!has_control) {
        return false;
    }
    guest_leave();
    core_t *core = &cpu.cores[rank_self()];
    take_control(core);
    if (core->watch.windows > 0) {
        core->watch.was_spinning = false;
        turns_wake_node(rank_self()); /* it may have stored to a shared window */
    }
    return true;
}

static void give_control(core_t *core, uint64_t turn)
{
    core->turn = turn;
    if (cpu.translates) {
        counted_start(turn);
    }
    float_state_swap(core->float_state);
    if (cpu.times_code) {
        measured_start();
    }
    if (cpu.host_thread_pointer != NULL) {
        thread_pointer_set(thread_pointer_of(rank_self()));
        mark_own_thread();
    } else {
        has_control = true;
    }
}

void cpu_resume(bool program_has_control)
{
    if (program_has_control) {
        core_t *core = &cpu.cores[rank_self()];
        core->work_since_call = 0;
        bool takes_turns = core->watches_memory || core->watch.windows > 0;
        give_control(core, takes_turns ? turn_after_call(cpu.model) : TURN_ENDLESS);
        if (cpu.translates) {
            guest_enter();
        }
    }
}

static void end_turn(bool is_spinning)
{
    core_t *core = &cpu.cores[rank_self()];
    uint64_t before = core->work_since_reading;
    take_control(core);
    core->work_since_call +=
        core->watch.windows > 0 ? core->work_since_reading - before : core->turn;
    give_control(core, core->watch.windows > 0 ? turn_with_windows(cpu.model, core->work_since_call,
                                                                   &core->watch, is_spinning)
                                               : turn_after_turn(cpu.model, core->work_since_call));
}

/* Only while no rank's code has control. */
static void start_translating(void)
{
    cpu.translates = true;
    counted_init((translator_host_t){.is_timed = cpu.counts_code,
                                     .end_turn = end_turn,
                                     .is_private = cpu.program.is_private,
                                     .describe = cpu.program.describe});
    for (int rank = 0; rank < job_size(); rank++) {
        const job_program_t *program = job_rank(rank)->program;
        const cpu_copies_t *copies = &cpu.program.copies[program->number];
        if (rank == program->first_rank) {
            translator_share_copies(program->number, copies->later_copies, copies->copy_bytes,
                                    program->ranks - 1);
        }
        counted_add_rank(rank, thread_pointer_of(rank));
    }
}

void cpu_load_program(const cpu_program_t *program)
{
    cpu.program = *program;
    if (program->copies->thread_pointers != NULL) {
        cpu.host_thread_pointer = __builtin_thread_pointer();
    }
    if (cpu.counts_code || cpu.keeps_counter) {
        start_translating();
    }
}

void cpu_expect_page_faults(const void *start, size_t bytes)
{
    if (cpu.counts_code) {
        meter_expect_faults(counted_meter(), start, bytes);
    }
}

void cpu_keep_counter(void)
{
    cpu.keeps_counter = true;
}

void cpu_watch_memory(void)
{
    cpu.cores[rank_self()].watches_memory = !cpu.declared_only;
}

/* Short turns disturb the samples that time a computation. They are needed outside spins only where
 * others can see a rank's stores, which must not come early. */
static void count_window(bool is_shared, int change)
{
    core_t *core = &cpu.cores[rank_self()];
    if (cpu.declared_only) {
        return;
    }
    if (!cpu.translates) {
        start_translating();
    }
    core->watch.windows += change;
    core->watch.shared_windows += is_shared ? change : 0;
    bool is_patient =
        core->watch.windows > 0 && core->watch.shared_windows == 0 && !core->watches_memory;
    counted_meter()->patience = is_patient ? PATIENT_TURN : 0;
}

void cpu_watch_window(bool is_shared, void (*serve)(bool wait))
{
    cpu.cores[rank_self()].watch.serve = serve;
    count_window(is_shared, 1);
}

void cpu_unwatch_window(bool is_shared)
{
    count_window(is_shared, -1);
}

bool cpu_yield(void)
{
    if (!has_control || cpu.cores[rank_self()].watch.windows == 0) {
        return false;
    }
    cpu_pause();
    thread_advance(IDLE_TICK);
    cpu.cores[rank_self()].watch.serve(false);
    cpu_resume(true);
    return true;
}

void cpu_note_write(int rank)
{
    turns_wake_node(rank);
}

void cpu_call_after_code(int rank, void (*function)(void))
{
    cpu.cores[rank].after_code = function;
}

bool cpu_program_has_control(void)
{
    return has_control;
}

bool cpu_is_rank_thread(void)
{
    return is_rank_thread;
}

COLD G_NORETURN static void reject_caller(const char *call, const char *library)
{
    if (cpu.cores == NULL) {
        fprintf(stderr, "orrery: %s was called before main; start with 'orrery exec'\n", call);
        _Exit(1);
    }
    if (!is_rank_thread) {
        engine_fail(1, "%s was called from a second thread; only a rank's first may call %s", call,
                    library);
    }
    engine_fail(1, "%s was called after every rank had ended", call);
}

void cpu_check_caller(const char *call, const char *library)
{
    if (!is_rank_thread || thread_self == NULL) {
        reject_caller(call, library);
    }
}

double cpu_read_clock(void)
{
    core_t *core = &cpu.cores[rank_self()];
    double work = (thread_self->clock - core->last_reading) * core->speed;
    if (cpu.counts_code && core->work_since_reading > 0) {
        work = (double)core->work_since_reading;
    }
    bool is_idle = core->pauses_since_reading == 1 && work < IDLE_OPERATIONS;
    bool is_stuck = thread_self->clock == core->last_reading;
    core->idle_readings = is_idle || is_stuck ? core->idle_readings + 1 : 0;
    thread_advance(core->idle_readings >= IDLE_READINGS ? IDLE_TICK : 0);
    if (core->idle_readings == 2 * IDLE_READINGS) {
        core->idle_readings = IDLE_READINGS;
        if (!cpu.declared_only) {
            thread_sync();
        }
    }
    core->pauses_since_reading = 0;
    core->work_since_reading = 0;
    core->last_reading = thread_self->clock;
    return thread_self->clock;
}
