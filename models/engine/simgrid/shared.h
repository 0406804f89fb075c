// What the bridge's files share.
#pragma once

#include "models/engine/simgrid/bridge.h"

#include <simgrid/s4u.hpp>
#include <simgrid/version.h>

namespace s4u = simgrid::s4u;

s4u::Host *simgrid_host(const host_t *host);

// Ends the scheduler's bridge_wait_until().
void end_wait();

// Calls `done` as each activity of that kind ends.
template <class Kind> void on_completion(const std::function<void(const Kind &)> &done)
{
#if SIMGRID_VERSION >= 33400
    Kind::on_completion_cb(done);
#else
    s4u::Activity::on_completion_cb([done](const s4u::Activity &activity) {
        if (const auto *own = dynamic_cast<const Kind *>(&activity)) {
            done(*own);
        }
    });
#endif
}
