#include "config/platform/zones.h"

#include "config/platform/unmodelled.h"
#include "support/list.h"

#include <string.h>

static bool has_routing(const element_t *zone, const char *routing)
{
    return strcmp(element_text(zone, "routing", ""), routing) == 0;
}

static bool check_belongs(const element_t *element, GError **error)
{
    static const char *const homes[][2] = {{"host_link", "Cluster"},
                                           {"backbone", "Cluster"},
                                           {"cabinet", "Cluster"},
                                           {"peer", "Vivaldi"}};
    for (size_t i = 0; i < G_N_ELEMENTS(homes); i++) {
        if (element_is(element, homes[i][0]) && !has_routing(element->parent, homes[i][1])) {
            return FAIL_AT(error, element->place,
                           "<%s> works only in a <zone> with routing=\"%s\"; put it in one",
                           element->name, homes[i][1]);
        }
    }
    return true;
}

static bool check_route(const element_t *route, GError **error)
{
    const element_t *zone = route->parent;
    bool is_to_itself = strcmp(element_text(route, "src", ""), element_text(route, "dst", "")) == 0;
    bool is_star = has_routing(zone, "Cluster") || has_routing(zone, "Vivaldi");
    if (!g_str_has_prefix(route->name, "bypass") &&
        (has_routing(zone, "None") || (is_star && !is_to_itself))) {
        return FAIL_AT(error, route->place,
                       "a zone with routing=\"%s\" takes no such <%s>; use routing=\"Full\"",
                       element_text(zone, "routing", ""), route->name);
    }
    return route->children->len > 0 ||
           FAIL_AT(error, route->place, "this <%s> has no link; add a <link_ctn>", route->name);
}

static bool check_coordinates(const element_t *element, GPtrArray *notes, GError **error)
{
    const attribute_t *coordinates = element_attribute(element, "coordinates");
    bool is_vivaldi = has_routing(element->parent, "Vivaldi");
    if (coordinates != NULL && !is_vivaldi) {
        note_no_bearing(notes, coordinates->place, "coordinates",
                        "only Vivaldi routing turns them into latency");
    }
    if (coordinates == NULL && is_vivaldi &&
        (element_is(element, "host") || element_is(element, "peer"))) {
        return FAIL_AT(error, element->place,
                       "Vivaldi routing needs the 'coordinates' of this <%s>; add them",
                       element->name);
    }
    return true;
}

static bool check_one_backbone(const element_t *zone, GError **error)
{
    int backbones = 0;
    LIST_FOR_EACH (const element_t, element, zone->children) {
        backbones += element_is(element, "backbone");
        if (backbones > 1) {
            return FAIL_AT(error, element->place, "a zone has one <backbone>; remove this one");
        }
    }
    return true;
}

static bool check_host_links(const element_t *zone, GError **error)
{
    g_autoptr(GHashTable) unlinked = g_hash_table_new(g_str_hash, g_str_equal);
    LIST_FOR_EACH (const element_t, element, zone->children) {
        if (element_is(element, "host")) {
            g_hash_table_add(unlinked, (void *)element_text(element, "id", ""));
        }
    }
    LIST_FOR_EACH (const element_t, element, zone->children) {
        const char *name = element_text(element, "id", "");
        if (element_is(element, "host_link") && !g_hash_table_remove(unlinked, name)) {
            return FAIL_AT(error, element->place,
                           "<host_link>: '%s' is no <host> of this zone, or has one already; give "
                           "each host one",
                           name);
        }
    }
    LIST_FOR_EACH (const element_t, element, zone->children) {
        const char *name = element_text(element, "id", "");
        if (element_is(element, "host") && g_hash_table_contains(unlinked, name)) {
            return FAIL_AT(error, element->place,
                           "with routing=\"Cluster\", the host '%s' needs a <host_link>; add "
                           "<host_link id=\"%s\" up=\"LINK\" down=\"LINK\"/>",
                           name, name);
        }
    }
    return true;
}

bool zones_check(const element_t *root, GPtrArray *notes, GError **error)
{
    LIST_FOR_EACH (const element_t, element, root->children) {
        if (!check_belongs(element, error) || !check_coordinates(element, notes, error) ||
            (element_attribute(element, "dst") != NULL && !check_route(element, error)) ||
            (element_is_zone(element) && !zones_check(element, notes, error))) {
            return false;
        }
    }
    return !has_routing(root, "Cluster") ||
           (check_one_backbone(root, error) && check_host_links(root, error));
}
