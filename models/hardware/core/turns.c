#include "models/hardware/core/turns.h"

#include "models/engine/engine.h"

/* A turn grows with the work since the last call, so a long computation is seldom stopped, and a
 * spin overshoots by at most the least turn or 1 / GROWTH of its length. */
#define GROWTH 32

/* Where work takes no time, a rank that uses up a turn is taken to be waiting. */
static const uint64_t least_turns[] = {
    [CPU_COUNTED] = 128, [CPU_MEASURED] = 16384, [CPU_NONE] = 1000000};

/* It may not be, and others may be polling for it, so it goes on after this many calls a rank. */
#define UNTIMED_PATIENCE 256

static uint64_t start_turn(cpu_model_t model, uint64_t work_since_call)
{
    thread_sync();
    return MAX(least_turns[model], work_since_call / GROWTH);
}

G_GNUC_NO_INLINE uint64_t turn_after_call(cpu_model_t model)
{
    static long calls_left;
    if (model == CPU_NONE && --calls_left < 0) {
        calls_left = (long)UNTIMED_PATIENCE * job_size();
        engine_wake_idlers();
    }
    return start_turn(model, 0);
}

uint64_t turn_after_turn(cpu_model_t model, uint64_t work_since_call)
{
    if (model == CPU_NONE) {
        thread_idle();
    }
    return start_turn(model, work_since_call);
}
