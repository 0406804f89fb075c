// An actor for each rank, and one for the scheduler. Each blocks on a semaphore of its own.
#include "models/engine/simgrid/shared.h"

#include <smpi/smpi.h>

#include <cmath>
#include <string>

namespace
{

constexpr const char *instance = "orrery";
constexpr unsigned rank_stack_kib = 32; // the rank's program runs on a stack of Orrery's
constexpr unsigned scheduler_stack_kib = 8192;
constexpr int actors_at_once = 256;

struct {
    s4u::Semaphore *turn_ended, *flow_ended;
    bool is_waiting;
    bool (*turn)();
} scheduler;

s4u::Semaphore *new_semaphore()
{
    return s4u::Semaphore::create(0).detach();
}

void take_turns(s4u::Semaphore *woken)
{
    for (bool goes_on = true; goes_on;) {
        woken->acquire();
        goes_on = scheduler.turn();
        scheduler.turn_ended->release();
    }
}

void start_rank(const bridge_job_t *job, int rank)
{
    s4u::Semaphore *woken = job->keeps_actors ? new_semaphore() : nullptr;
    s4u::ActorPtr actor = s4u::Actor::init(std::to_string(rank), simgrid_host(job->hosts[rank]));
    actor->set_property("instance_id", instance);
    actor->set_property("rank", std::to_string(rank));
    actor->set_stacksize(rank_stack_kib)->start([job, rank, woken] {
        job->start_rank(rank, woken);
        if (woken != nullptr) {
            take_turns(woken);
        }
    });
}

} // namespace

void bridge_run_job(const bridge_job_t *job)
{
    const s4u::Engine *engine = s4u::Engine::get_instance();
    SMPI_init();
    SMPI_app_instance_register(instance, nullptr, job->size);
    for (int rank = 0; rank < job->size; rank++) {
        start_rank(job, rank);
        if (!job->keeps_actors && (rank + 1) % actors_at_once == 0) {
            engine->run(); // so that they end, and the next reuse their memory
        }
    }
    scheduler.turn_ended = new_semaphore();
    scheduler.flow_ended = new_semaphore();
    s4u::Actor::init("scheduler", simgrid_host(job->hosts[0]))
        ->set_stacksize(scheduler_stack_kib)
        ->start(job->schedule);
    engine->run();
}

void bridge_run_actor(void *actor, bool (*turn)(void))
{
    scheduler.turn = turn;
    static_cast<s4u::Semaphore *>(actor)->release();
    scheduler.turn_ended->acquire();
}

double bridge_wait_until(double time)
{
    scheduler.is_waiting = true;
    if (std::isinf(time)) {
        scheduler.flow_ended->acquire();
    } else if (time - bridge_clock() >= BRIDGE_TIME_PRECISION) {
        scheduler.flow_ended->acquire_timeout(time - bridge_clock());
    }
    scheduler.is_waiting = false;
    // SimGrid's clock takes no smaller steps.
    return time - bridge_clock() < BRIDGE_TIME_PRECISION ? std::max(time, bridge_clock())
                                                         : bridge_clock();
}

void end_wait()
{
    if (scheduler.is_waiting) {
        scheduler.is_waiting = false;
        scheduler.flow_ended->release();
    }
}

double bridge_clock(void)
{
    return s4u::Engine::get_clock();
}
