#include "models/engine/bridge.h"

#include <simgrid/kernel/resource/Action.hpp>
#include <simgrid/s4u.hpp>
#include <smpi/smpi.h>

#include <array>
#include <string>

namespace s4u = simgrid::s4u;
namespace resource = simgrid::kernel::resource;

int bridge_launch(int argc, char **argv, void (*loaded)(void))
{
    if (loaded != nullptr) {
        s4u::Engine::on_platform_created_cb(loaded);
    }
    return smpi_main(argv[0], argc, argv);
}

const char *bridge_load_platform(const char *path)
{
    static std::string complaint;
    std::array<std::string, 3> words{"orrery", "--log=root.thres:critical", "--log=no_loc"};
    std::array<char *, 4> argv{words[0].data(), words[1].data(), words[2].data(), nullptr};
    int argc = static_cast<int>(words.size());
    try {
        static const s4u::Engine engine(&argc, argv.data());
        engine.load_platform(path);
        engine.seal_platform();
    } catch (const std::exception &problem) {
        complaint = problem.what();
        return complaint.c_str();
    }
    return nullptr;
}

void bridge_smpi_watch(const bridge_smpi_watch_t *watch)
{
    s4u::Link::on_communication_state_change_cb(
        [watch](resource::NetworkAction &network_action, resource::Action::State) {
            constexpr double envelope_bytes = 16; // SMPI adds these to every message
            // NetworkAction's header is private; Action is its only base.
            const auto &action = reinterpret_cast<resource::Action &>(network_action);
            if (action.get_state() == resource::Action::State::FINISHED) {
                watch->message(action.get_cost() - envelope_bytes);
            }
        });
    s4u::Activity::on_completion_cb([watch](const s4u::Activity &activity) {
        if (dynamic_cast<const s4u::Exec *>(&activity) != nullptr) {
            watch->computed(activity.get_finish_time() - activity.get_start_time());
        }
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
}

void bridge_smpi_compute(double flops)
{
    smpi_execute_flops_benched(flops);
}
