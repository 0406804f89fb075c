#include "models/engine/bridge.h"

#include <simgrid/kernel/Timer.hpp>
#include <simgrid/s4u.hpp>
#include <simgrid/simix.hpp>

#include <algorithm>

namespace s4u = simgrid::s4u;
using simgrid::kernel::timer::Timer;

bridge_host_t *bridge_host_self(void)
{
    return reinterpret_cast<bridge_host_t *>(s4u::this_actor::get_host());
}

int bridge_rank_self(void)
{
    // SMPI starts the ranks in order, and the scheduler is process 0.
    return s4u::Actor::is_maestro() ? -1 : static_cast<int>(s4u::this_actor::get_pid()) - 1;
}

void bridge_suspend(void (*then)(void))
{
    simcall_run_blocking(then, nullptr);
}

double bridge_clock(void)
{
    return s4u::Engine::get_clock();
}

void bridge_set_alarm(double time, void (*ring)(void))
{
    static Timer *alarm;
    if (alarm != nullptr) {
        alarm->remove();
    }
    alarm = Timer::set(std::max(time, bridge_clock()), [ring] {
        alarm = nullptr;
        ring();
    });
}
