#include "models/engine/simgrid/shared.h"

#include <simgrid/kernel/resource/Action.hpp>
#include <smpi/smpi.h>

namespace resource = simgrid::kernel::resource;

int bridge_smpi_run(int argc, char **argv, const bridge_smpi_watch_t *watch)
{
    s4u::Engine::on_platform_created_cb(watch->loaded);
    s4u::Link::on_communication_state_change_cb(
        [watch](resource::NetworkAction &network_action, resource::Action::State) {
            constexpr double envelope_bytes = 16; // SMPI adds these to every message
            // NetworkAction's header is private; Action is its only base.
            const auto &action = reinterpret_cast<resource::Action &>(network_action);
            if (action.get_state() == resource::Action::State::FINISHED) {
                watch->message(action.get_cost() - envelope_bytes);
            }
        });
    on_completion<s4u::Exec>([watch](const s4u::Exec &exec) {
        watch->computed(exec.get_finish_time() - exec.get_start_time());
    });
    s4u::Engine::on_deadlock_cb(watch->deadlock);
    // Each process calls its own exit functions, so it can still ask MPI how far it got.
    s4u::Actor::on_creation_cb([watch](const s4u::Actor &actor) {
        actor.on_exit([watch](bool /*failed*/) {
            int is_initialized = 0;
            PMPI_Initialized(&is_initialized);
            if (is_initialized != 0) {
                watch->unfinished();
            }
        });
    });
    return smpi_main(argv[0], argc, argv);
}

void bridge_smpi_compute(double flops)
{
    smpi_execute_flops_benched(flops);
}
