#include "models/hardware/core/cpu.h"

#include "models/engine/engine.h"
#include "models/hardware/core/counter.h"
#include "models/hardware/core/turns.h"
#include "runtime/x86_64/float_state.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

/* A rank that reads its clock this often in a row, with no other call and next to no work between,
 * is waiting for a time to come. Each further reading then takes a tick, so that it ends soon. */
#define IDLE_READINGS 1000
#define IDLE_OPERATIONS 100
#define IDLE_TICK 1e-6

typedef struct core {
    _Alignas(CACHE_LINE_BYTES) uint64_t turn;
    uint64_t work_since_call;
    double speed;
    double last_reading;
    int idle_readings;
    uint8_t pauses_since_reading;
    bool watches_memory;
    float_state_t float_state;
} core_t;

static struct {
    core_t *cores;
    cpu_model_t model;
    bool counts_code, times_code, keeps_counter, declared_only;
    double host_speed;
    double resumed_at; /* on the host's clock */
} cpu;

_Thread_local uint64_t orrery_work __attribute__((tls_model("initial-exec")));
static _Thread_local bool has_control __attribute__((tls_model("initial-exec")));
static _Thread_local bool is_rank_thread __attribute__((tls_model("initial-exec")));

/* A child that the program forks must not go on to run the other ranks. */
static void on_forked(void)
{
    if (has_control) {
        cpu.cores[rank_self()].watches_memory = false;
        orrery_work = TURN_ENDLESS;
    }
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

COLD static double host_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

bool cpu_pause(void)
{
    if (!has_control) {
        return false;
    }
    has_control = false;
    core_t *core = &cpu.cores[rank_self()];
    core->float_state = float_state_swap(FLOAT_STATE_DEFAULT);
    core->pauses_since_reading = core->pauses_since_reading > 0 ? 2 : 1;
    if (cpu.counts_code) {
        cpu_charge((double)(orrery_work + core->turn) / COUNTER_BYTES_PER_OPERATION, 0);
    } else if (cpu.times_code) {
        cpu_charge((host_seconds() - cpu.resumed_at) * cpu.host_speed, 0);
    }
    return true;
}

static void give_control(core_t *core, uint64_t turn)
{
    core->turn = turn;
    orrery_work = -turn;
    cpu.resumed_at = cpu.times_code ? host_seconds() : 0;
    float_state_swap(core->float_state);
    has_control = true;
}

void cpu_resume(bool program_has_control)
{
    if (program_has_control) {
        core_t *core = &cpu.cores[rank_self()];
        core->work_since_call = 0;
        give_control(core, core->watches_memory ? turn_after_call(cpu.model) : TURN_ENDLESS);
    }
}

void orrery_turn_ended(void)
{
    if (!cpu_pause()) {
        orrery_work = TURN_ENDLESS;
        return;
    }
    core_t *core = &cpu.cores[rank_self()];
    int own_errno = errno; /* all ranks share it, and this one may be about to read it */
    core->work_since_call += core->turn;
    give_control(core, turn_after_turn(cpu.model, core->work_since_call));
    errno = own_errno;
}

void cpu_keep_counter(void)
{
    cpu.keeps_counter = true;
}

void cpu_watch_memory(void)
{
    cpu.cores[rank_self()].watches_memory = !cpu.declared_only;
}

bool cpu_program_has_control(void)
{
    return has_control;
}

bool cpu_needs_counter(void)
{
    return cpu.counts_code || cpu.keeps_counter;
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
    bool is_idle = core->pauses_since_reading == 1 &&
                   (thread_self->clock - core->last_reading) * core->speed < IDLE_OPERATIONS;
    bool is_stuck = thread_self->clock == core->last_reading;
    core->idle_readings = is_idle || is_stuck ? MIN(core->idle_readings + 1, IDLE_READINGS) : 0;
    thread_advance(core->idle_readings == IDLE_READINGS ? IDLE_TICK : 0);
    core->pauses_since_reading = 0;
    core->last_reading = thread_self->clock;
    return thread_self->clock;
}
