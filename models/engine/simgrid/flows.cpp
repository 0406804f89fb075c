// Flows in SimGrid's max-min solver.
#include "models/engine/simgrid/shared.h"

#include <simgrid/kernel/routing/NetZoneImpl.hpp>
#if SIMGRID_VERSION < 33400
#include <simgrid/simix.hpp>
#endif

#include <string>
#include <unordered_map>
#include <vector>

#if SIMGRID_VERSION < 40000
#define add_host create_host
#define add_link create_link
#endif

namespace routing = simgrid::kernel::routing;

namespace
{

// The solver takes a flow's links from a route between two hosts. This zone has two hosts, and the
// route between them is whatever the flow being started needs, NICs and buses included.
class FlowZone : public routing::NetZoneImpl
{
  public:
    FlowZone() : NetZoneImpl("orrery:flows")
    {
        const auto *root = s4u::Engine::get_instance()->get_netzone_root()->get_impl();
        set_network_model(root->get_network_model());
        set_cpu_pm_model(root->get_cpu_pm_model());
        from = add_host("orrery:from", {1.0})->seal();
        to = add_host("orrery:to", {1.0})->seal();
        on_completion<s4u::Comm>([this](const s4u::Comm &comm) { finish(comm); });
    }

    s4u::Link *new_link(double bandwidth, bool is_shared)
    {
        auto policy =
            is_shared ? s4u::Link::SharingPolicy::SHARED : s4u::Link::SharingPolicy::FATPIPE;
        return add_link("orrery:" + std::to_string(links_made++), {bandwidth})
            ->set_sharing_policy(policy)
            ->seal();
    }

    void start(flow_link_t *const *links, size_t count, size_t bytes, void (*done)(void *, double),
               void *data)
    {
        finished.clear();
        route.assign(links, links + count);
        s4u::CommPtr comm = s4u::Comm::sendto_async(from, to, bytes);
        flows[comm.get()] = {comm, done, data};
    }

  protected:
    void get_local_route(const routing::NetPoint * /*source*/, const routing::NetPoint * /*target*/,
                         routing::Route *into, double * /*latency*/) override
    {
        for (const flow_link_t *link : route) {
            into->link_list_.push_back(reinterpret_cast<const s4u::Link *>(link)->get_impl());
        }
    }

    void get_graph(const s_xbt_graph_t * /*graph*/,
                   std::map<std::string, xbt_node_t, std::less<>> * /*nodes*/,
                   std::map<std::string, xbt_edge_t, std::less<>> * /*edges*/) override
    {
    }

  private:
    struct Flow {
        s4u::CommPtr comm;
        void (*done)(void *, double);
        void *data;
    };

    void finish(const s4u::Comm &comm)
    {
        auto entry = flows.extract(&comm);
        if (!entry.empty()) {
            finished.push_back(entry.mapped().comm); // SimGrid uses it until this call returns
            entry.mapped().done(entry.mapped().data, bridge_clock());
            end_wait();
        }
    }

    s4u::Host *from;
    s4u::Host *to;
    size_t links_made = 0;
    std::vector<const flow_link_t *> route;
    std::unordered_map<const s4u::Comm *, Flow> flows;
    std::vector<s4u::CommPtr> finished;
};

FlowZone &flow_zone()
{
    static auto *zone = new FlowZone();
    return *zone;
}

} // namespace

flow_link_t *bridge_new_link(double bandwidth, bool is_shared)
{
    return reinterpret_cast<flow_link_t *>(flow_zone().new_link(bandwidth, is_shared));
}

void bridge_start_flow(flow_link_t *const *links, size_t count, size_t bytes,
                       void (*done)(void *, double), void *data)
{
#if SIMGRID_VERSION >= 33400
    flow_zone().start(links, count, bytes, done, data);
#else
    // These releases tell of a flow's end only if the kernel started it.
    simgrid::kernel::actor::simcall_answered(
        [=] { flow_zone().start(links, count, bytes, done, data); });
#endif
}
