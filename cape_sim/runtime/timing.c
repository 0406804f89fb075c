#include "cape_sim/runtime/timing.h"

#include "cape_sim/runtime/calls.h"
#include "runtime/translator/measured.h"
#include "runtime/translator/meter.h"
#include "runtime/translator/translator.h"
#include "runtime/x86_64/float_state.h"

/* A thread's process starts with what the first thread has learnt. */
static meter_t meter;
static bool is_running;

static void fail(const char *message)
{
    runtime_fail("%s", message);
}

void timing_start(void)
{
    is_running = true;
    if (monitor_link->host_speed > 0) {
        measured_start();
    } else if (monitor_link->counts_code) {
        if (meter.spec.clock == 0) {
            translator_init(&(translator_host_t){.fail = fail, .is_timed = true});
        }
        meter.spec = monitor_link->core;
        meter_start(&meter, TURN_ENDLESS);
        guest_enter();
    }
}

void timing_stop(void)
{
    guest_leave();
    if (is_running && monitor_link->host_speed > 0) {
        thread_work.flops += measured_stop() * monitor_link->host_speed;
    } else if (is_running && monitor_link->counts_code) {
        float_state_t own = float_state_swap(FLOAT_STATE_DEFAULT);
        const work_t *pieces = NULL;
        for (size_t i = meter_stop(&pieces, &(uint64_t){0}); i-- > 0;) {
            work_add(&thread_work.counted, &pieces[i], 1);
        }
        float_state_swap(own);
    }
    is_running = false;
}
