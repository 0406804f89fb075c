#include "config/platform/references.h"

#include "support/list.h"
#include "support/pattern.h"

#include <string.h>

/* The tables have elements, by name. */
typedef struct directory {
    GHashTable *hosts;
    GHashTable *places; /* zones, clusters and routers, which SimGrid names along with the hosts */
    GHashTable *links;
    bool has_other_links; /* that SimGrid makes and names */
} directory_t;

static const element_t *find_place(const directory_t *directory, const char *name)
{
    const element_t *host = g_hash_table_lookup(directory->hosts, name);
    return host != NULL ? host : g_hash_table_lookup(directory->places, name);
}

static bool enter(directory_t *directory, const element_t *element, const char *name,
                  GError **error)
{
    bool is_link = element_is(element, "link") || element_is(element, "backbone");
    const element_t *other =
        is_link ? g_hash_table_lookup(directory->links, name) : find_place(directory, name);
    g_hash_table_insert(is_link ? directory->links : directory->places, (void *)name,
                        (void *)element);
    return other == NULL ||
           FAIL_AT(error, element->place, "the <%s> on line %d has the name '%s' too; rename one",
                   other->name, other->place.line, name);
}

static bool enter_all(directory_t *directory, const element_t *parent, GError **error)
{
    static const char *const named[] = {"zone", "AS",       "cluster", "router",
                                        "link", "backbone", NULL};
    static const char *const wired[] = {"cluster", "cabinet", "peer", NULL};
    LIST_FOR_EACH (const element_t, element, parent->children) {
        const char *router = element_text(element, "router_id", "");
        directory->has_other_links |= g_strv_contains(wired, element->name);
        if ((g_strv_contains(named, element->name) &&
             !enter(directory, element, element_text(element, "id", ""), error)) ||
            (*router != '\0' && element_text(element, "topo_parameters", "")[0] == '\0' &&
             !enter(directory, element, router, error)) ||
            !enter_all(directory, element, error)) {
            return false;
        }
    }
    return true;
}

static bool check_gateway(const directory_t *directory, const element_t *route, const char *end,
                          const char *attribute, GError **error)
{
    const attribute_t *name = element_attribute(route, attribute);
    const element_t *zone = find_place(directory, element_text(route, end, ""));
    const element_t *holder = find_place(directory, name->text);
    if (zone == NULL || holder == NULL) {
        return true; /* SimGrid knows more names, and gives the line of an unknown one */
    }
    while (holder != NULL && holder != zone) {
        holder = holder->parent;
    }
    return holder != NULL ||
           FAIL_AT(error, name->place,
                   "%s '%s' is not inside '%s', the route's %s; are the gateways swapped?",
                   attribute, name->text, element_text(route, end, ""), end);
}

/* SimGrid would take another zone's host for whichever has the same position in this one. */
static bool check_end(const directory_t *directory, const element_t *route, const char *end,
                      GError **error)
{
    const attribute_t *name = element_attribute(route, end);
    const element_t *place = name != NULL ? find_place(directory, name->text) : NULL;
    bool reaches_down = element_is(route, "bypassZoneRoute") || element_is(route, "bypassASroute");
    if (place == NULL || place->parent == route->parent || reaches_down) {
        return true;
    }
    return FAIL_AT(error, name->place,
                   "%s '%s' is not directly inside '%s', the zone of this <%s>; join zones with a "
                   "<zoneRoute> in the zone that holds both",
                   end, name->text, element_text(route->parent, "id", ""), route->name);
}

static bool is_split(const element_t *link)
{
    return strcmp(element_text(link, "sharing_policy", ""), "SPLITDUPLEX") == 0;
}

const element_t *references_find_link(GHashTable *links, const char *name)
{
    const element_t *link = g_hash_table_lookup(links, name);
    if (link != NULL) {
        return link;
    }
    link = g_hash_table_lookup(links, pattern_replace("(?-i)_(UP|DOWN)$", name, ""));
    return link != NULL && is_split(link) ? link : NULL;
}

/* `user` is a <link_ctn> or a <host_link>, which names a link in that attribute. */
static bool check_hop(const directory_t *directory, const element_t *user, const char *attribute,
                      GError **error)
{
    const char *name = element_text(user, attribute, "");
    const element_t *link = references_find_link(directory->links, name);
    if (link == NULL) {
        return directory->has_other_links ||
               FAIL_AT(error, user->place, "there is no link '%s'; add it, or correct the name",
                       name);
    }
    bool is_duplex = is_split(link) && strcmp(element_text(link, "id", ""), name) == 0;
    bool has_direction = strcmp(element_text(user, "direction", "NONE"), "NONE") != 0;
    if (is_duplex && element_is(user, "host_link")) {
        return FAIL_AT(error, user->place,
                       "the link '%s' has two directions; write up=\"%s_UP\" down=\"%s_DOWN\"",
                       name, name, name);
    }
    if (is_duplex && !has_direction) {
        return FAIL_AT(error, user->place,
                       "the link '%s' has two directions; add direction=\"UP\" or \"DOWN\"", name);
    }
    if (!is_duplex && has_direction) {
        return FAIL_AT(error, user->place,
                       "direction: the link '%s' is not SPLITDUPLEX; make it so, or remove this",
                       name);
    }
    return true;
}

static bool check_names_in(const directory_t *directory, const element_t *element, GError **error)
{
    if (element_is(element, "link_ctn")) {
        return check_hop(directory, element, "id", error);
    }
    if (element_is(element, "host_link")) {
        return check_hop(directory, element, "up", error) &&
               check_hop(directory, element, "down", error);
    }
    if ((element_is(element, "zoneRoute") || element_is(element, "ASroute")) &&
        (!check_gateway(directory, element, "src", "gw_src", error) ||
         !check_gateway(directory, element, "dst", "gw_dst", error))) {
        return false;
    }
    return check_end(directory, element, "src", error) &&
           check_end(directory, element, "dst", error);
}

static bool check_routes(const directory_t *directory, const element_t *parent, GError **error)
{
    LIST_FOR_EACH (const element_t, element, parent->children) {
        if (!check_names_in(directory, element, error) ||
            !check_routes(directory, element, error)) {
            return false;
        }
    }
    return true;
}

bool references_check(const element_t *root, GHashTable *hosts, GHashTable *links, GError **error)
{
    g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);
    directory_t directory = {hosts, places, links, false};
    return enter_all(&directory, root, error) && check_routes(&directory, root, error);
}
