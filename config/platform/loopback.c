#include "config/platform/loopback.h"

#include "config/platform/references.h"
#include "support/arena.h"
#include "support/list.h"

#include <math.h>
#include <string.h>

#define NOT_GIVEN (-1.0)

/* A saved platform has its properties to five digits. */
#define ROUNDING 1e-4

typedef struct loopback {
    double bandwidth, latency;
    place_t place;
    const element_t *contended; /* a link of it for which other routes contend, or NULL */
} loopback_t;

static const loopback_t no_loopback = {NOT_GIVEN, NOT_GIVEN, {NULL, 0}, NULL};

typedef struct reader {
    GHashTable *links;
    GHashTable *routes;        /* to itself, by the host's name */
    GHashTable *between_hosts; /* the links of other routes */
    GHashTable *uses;          /* by link: how many routes of either sort have it */
} reader_t;

bool element_is_route_to_itself(const element_t *element)
{
    return (element_is(element, "route") || element_is(element, "bypassRoute")) &&
           strcmp(element_text(element, "src", ""), element_text(element, "dst", "")) == 0;
}

static void count_use(reader_t *reader, const element_t *user, const char *attribute)
{
    void *link = (void *)references_find_link(reader->links, element_text(user, attribute, ""));
    int uses = GPOINTER_TO_INT(g_hash_table_lookup(reader->uses, link));
    g_hash_table_insert(reader->uses, link, GINT_TO_POINTER(uses + 1));
    if (!element_is_route_to_itself(user->parent)) {
        g_hash_table_add(reader->between_hosts, link);
    }
}

static void find_routes(reader_t *reader, const element_t *parent)
{
    LIST_FOR_EACH (element_t, element, parent->children) {
        const char *source = element_text(element, "src", "");
        if (element_is_route_to_itself(element) &&
            (element_is(element, "bypassRoute") ||
             !g_hash_table_contains(reader->routes, source))) {
            g_hash_table_insert(reader->routes, (void *)source, element);
        } else if (element_is(element, "link_ctn")) {
            count_use(reader, element, "id");
        } else if (element_is(element, "host_link")) {
            count_use(reader, element, "up");
            count_use(reader, element, "down");
        }
        find_routes(reader, element);
    }
}

static void set_idle_links_apart(const reader_t *reader)
{
    g_autoptr(GList) links = g_hash_table_get_values(reader->links);
    for (const GList *item = links; item != NULL; item = item->next) {
        const element_t *link = item->data;
        if (element_is(link, "link") && !g_hash_table_contains(reader->between_hosts, link)) {
            element_attribute(link, "bandwidth")->param = PARAM_COUNT;
            element_attribute(link, "latency")->param = PARAM_COUNT;
        }
    }
}

/* NULL on error. */
static const loopback_t *read_route(const reader_t *reader, const element_t *route, GError **error)
{
    loopback_t *loopback = ARENA_MAKE(loopback_t, INFINITY, 0, route->place, NULL);
    LIST_FOR_EACH (const element_t, hop, route->children) {
        const char *name = element_text(hop, "id", "");
        const element_t *link = references_find_link(reader->links, name);
        if (link == NULL) {
            return FAIL_NULL(error, hop->place,
                             "there is no <link> '%s'; a host's route to itself needs one", name);
        }
        loopback->bandwidth =
            MIN(loopback->bandwidth, element_attribute(link, "bandwidth")->values[0]);
        loopback->latency += element_attribute(link, "latency")->values[0];
        if (GPOINTER_TO_INT(g_hash_table_lookup(reader->uses, link)) > 1 &&
            strcmp(element_text(link, "sharing_policy", ""), "FATPIPE") != 0) {
            loopback->contended = link;
        }
    }
    return loopback;
}

static const loopback_t *read_attributes(const element_t *maker)
{
    const attribute_t *bandwidth = element_attribute(maker, "loopback_bw");
    const attribute_t *latency = element_attribute(maker, "loopback_lat");
    if (bandwidth == NULL && latency == NULL) {
        return &no_loopback;
    }
    loopback_t *loopback = ARENA_MAKE(loopback_t, NOT_GIVEN, 0, maker->place, NULL);
    if (latency != NULL) {
        loopback->latency = latency->values[0];
        loopback->place = latency->place;
    }
    if (bandwidth != NULL) {
        loopback->bandwidth = bandwidth->values[0];
        loopback->place = bandwidth->place;
    }
    return loopback;
}

static double value_in(const loopback_t *loopback, param_id_t id)
{
    if (id == PARAM_NODE_BANDWIDTH) {
        return loopback->bandwidth;
    }
    return id == PARAM_NODE_LATENCY ? loopback->latency : NOT_GIVEN;
}

static void set_parameter(platform_t *platform, param_id_t id)
{
    double value = value_in(platform->loopbacks->pdata[0], id);
    if (value != NOT_GIVEN) {
        platform->params.values[id] = platform->greatest.values[id] = value;
        platform->origins[id] = "platform file";
    }
}

bool loopbacks_read(platform_t *platform, GHashTable *hosts, GHashTable *links, GError **error)
{
    g_autoptr(GHashTable) routes = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) between_hosts = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) uses = g_hash_table_new(NULL, NULL);
    reader_t reader = {links, routes, between_hosts, uses};
    find_routes(&reader, platform->root);
    set_idle_links_apart(&reader);
    LIST_FOR_EACH (const char, name, platform->hosts) {
        const element_t *route = g_hash_table_lookup(routes, name);
        const loopback_t *loopback = route != NULL
                                         ? read_route(&reader, route, error)
                                         : read_attributes(g_hash_table_lookup(hosts, name));
        if (loopback == NULL) {
            return false;
        }
        list_add(platform->loopbacks, loopback);
    }
    set_parameter(platform, PARAM_NODE_BANDWIDTH);
    set_parameter(platform, PARAM_NODE_LATENCY);
    return true;
}

bool loopback_check_property(const platform_t *platform, param_id_t id, double value,
                             GError **error)
{
    const loopback_t *loopback = platform->loopbacks->pdata[0];
    double own = value_in(loopback, id);
    /* A latency of zero is what SimGrid takes where none is given. */
    return own <= 0 || fabs(value - own) <= ROUNDING * own ||
           FAIL(error, "the loopback on line %d makes this %s; keep one of the two",
                loopback->place.line, setting_format(&param_table[id].setting, own));
}

static bool is_alike(const machine_t *machine, const loopback_t *one, const loopback_t *other,
                     param_id_t id)
{
    double value = machine_apply(machine, id, value_in(one, id));
    double other_value = machine_apply(machine, id, value_in(other, id));
    return value == other_value || fabs(value - other_value) <= ROUNDING * value;
}

static bool check_shared_node(const machine_t *machine, int node, GError **error)
{
    const platform_t *platform = machine->platform;
    const loopback_t *first = platform->loopbacks->pdata[0];
    const loopback_t *own = platform->loopbacks->pdata[node];
    if (!is_alike(machine, first, own, PARAM_NODE_BANDWIDTH) ||
        !is_alike(machine, first, own, PARAM_NODE_LATENCY)) {
        return FAIL_AT(error, own != &no_loopback ? own->place : first->place,
                       "ranks share '%s', whose loopback is not that of '%s', but all nodes are "
                       "alike within; give them the same, set node.bandwidth and node.latency "
                       "for the run, or use ppn 1",
                       (const char *)platform->hosts->pdata[node],
                       (const char *)platform->hosts->pdata[0]);
    }
    if (own->contended != NULL && machine->nodes_used > 1) {
        return FAIL_AT(error, own->place,
                       "other routes contend for '%s', the loopback of '%s', which is not "
                       "modelled; give the host a link of its own, make this one FATPIPE, or use "
                       "ppn 1",
                       element_text(own->contended, "id", ""),
                       (const char *)platform->hosts->pdata[node]);
    }
    return true;
}

bool loopbacks_check_run(const machine_t *machine, GError **error)
{
    if (machine->platform->cluster != NULL || machine->ppn == 1) {
        return true;
    }
    g_autofree int *nodes = machine_place_ranks(machine);
    g_autofree int *ranks_on = g_new0(int, (size_t)machine->nodes);
    for (int rank = 0; rank < machine->ranks; rank++) {
        if (++ranks_on[nodes[rank]] == 2 && !check_shared_node(machine, nodes[rank], error)) {
            return false;
        }
    }
    return true;
}
