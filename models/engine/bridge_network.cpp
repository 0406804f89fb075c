#include "models/engine/bridge.h"

#include <simgrid/kernel/routing/NetZoneImpl.hpp>
#include <simgrid/s4u.hpp>

#include <string>
#include <unordered_map>
#include <vector>

namespace s4u = simgrid::s4u;
namespace routing = simgrid::kernel::routing;

namespace
{

const s4u::Host *unwrap(const bridge_host_t *host)
{
    return reinterpret_cast<const s4u::Host *>(host);
}

const s4u::Link *unwrap(const bridge_link_t *link)
{
    return reinterpret_cast<const s4u::Link *>(link);
}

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
        from = create_host("orrery:from", {1.0})->seal();
        to = create_host("orrery:to", {1.0})->seal();
        s4u::Activity::on_completion_cb([this](const s4u::Activity &comm) { finish(comm); });
    }

    s4u::Link *add_link(double bandwidth, bool shared)
    {
        auto policy = shared ? s4u::Link::SharingPolicy::SHARED : s4u::Link::SharingPolicy::FATPIPE;
        return create_link("orrery:" + std::to_string(links_made++), {bandwidth})
            ->set_sharing_policy(policy)
            ->seal();
    }

    void start(bridge_link_t *const *links, size_t count, size_t bytes, void (*done)(void *),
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
        for (const bridge_link_t *link : route) {
            into->link_list_.push_back(unwrap(link)->get_impl());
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
        void (*done)(void *);
        void *data;
    };

    void finish(const s4u::Activity &comm)
    {
        auto entry = flows.extract(&comm);
        if (!entry.empty()) {
            finished.push_back(entry.mapped().comm); // SimGrid uses it until this call returns
            entry.mapped().done(entry.mapped().data);
        }
    }

    s4u::Host *from;
    s4u::Host *to;
    size_t links_made = 0;
    std::vector<const bridge_link_t *> route;
    std::unordered_map<const s4u::Activity *, Flow> flows;
    std::vector<s4u::CommPtr> finished;
};

FlowZone &flow_zone()
{
    static auto *zone = new FlowZone();
    return *zone;
}

} // namespace

bridge_host_t *bridge_host_named(const char *name)
{
    return reinterpret_cast<bridge_host_t *>(s4u::Host::by_name_or_null(name));
}

const char *bridge_host_name(const bridge_host_t *host)
{
    return unwrap(host)->get_cname();
}

double bridge_host_speed(const bridge_host_t *host)
{
    return unwrap(host)->get_speed();
}

const char *bridge_host_property(const bridge_host_t *host, const char *id)
{
    return unwrap(host)->get_property(id);
}

const char *bridge_platform_property(const char *id)
{
    return s4u::Engine::get_instance()->get_netzone_root()->get_property(id);
}

bool bridge_find_route(const bridge_host_t *from, const bridge_host_t *to, bridge_route_t *route)
{
    static std::vector<s4u::Link *> links;
    double latency = 0;
    links.clear();
    try {
        unwrap(from)->route_to(unwrap(to), links, &latency);
    } catch (const std::exception &) {
        return false;
    }
    if (links.empty() && latency <= 0) {
        return false;
    }
    *route = {reinterpret_cast<bridge_link_t *const *>(links.data()), links.size(), latency};
    return true;
}

const char *bridge_link_name(const bridge_link_t *link)
{
    return unwrap(link)->get_cname();
}

double bridge_link_bandwidth(const bridge_link_t *link)
{
    return unwrap(link)->get_bandwidth();
}

double bridge_link_latency(const bridge_link_t *link)
{
    return unwrap(link)->get_latency();
}

bool bridge_link_is_shared(const bridge_link_t *link)
{
    return unwrap(link)->get_sharing_policy() != s4u::Link::SharingPolicy::FATPIPE;
}

bridge_link_t *bridge_flow_link(double bandwidth, bool shared)
{
    return reinterpret_cast<bridge_link_t *>(flow_zone().add_link(bandwidth, shared));
}

void bridge_flow_start(bridge_link_t *const *links, size_t count, size_t bytes,
                       void (*done)(void *), void *data)
{
    flow_zone().start(links, count, bytes, done, data);
}
