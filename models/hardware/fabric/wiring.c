/* A torus is routed one dimension after another, and a fat tree by destination modulo k (Zahavi,
 * "D-Mod-K Routing Providing Non-Blocking Traffic for Shift Permutations on Real Life Fat Trees",
 * 2010). A link's number is twice its cable's, and one more for the way down. */
#include "models/hardware/fabric/wiring.h"

#include "config/params/setting.h"

#include <stdlib.h>
#include <string.h>

/* Of a fat tree: the cables from the nodes, or from one tier of switches, to the next above. */
typedef struct level {
    uint64_t children, parents, cables; /* of a switch above, of one below, and between two */
    uint64_t nodes_below;               /* each that is below */
    uint64_t planes;                    /* how many of those have the same nodes below them */
    uint64_t first_cable, first_switch; /* of those above */
} level_t;

typedef struct wiring {
    router_t router;
    double bandwidth, latency; /* of every link */
    const char *name;
    bool is_torus, is_duplex;
    int count; /* of dimensions or levels */
    uint64_t sides[SHAPE_MOST_SIDES], nodes;
    level_t levels[SHAPE_MOST_SIDES];
} wiring_t;

static void add_link(const wiring_t *wiring, GArray *links, uint64_t cable, bool is_down)
{
    uint64_t link = 2 * cable + (is_down && wiring->is_duplex);
    g_array_append_val(links, link);
}

/* Each node has a cable to the next in every dimension. */
static void route_torus(const wiring_t *wiring, uint64_t node, uint64_t target, GArray *links)
{
    uint64_t stride = 1;
    for (int i = 0; i < wiring->count; stride *= wiring->sides[i++]) {
        uint64_t side = wiring->sides[i];
        uint64_t at = node / stride % side;
        uint64_t goal = target / stride % side;
        uint64_t half = side / 2;
        bool goes_up =
            (goal > at && goal <= at + half) || (at > half && (at + half) % side >= goal);
        while (at != goal) {
            uint64_t next_at = (at + (goes_up ? 1 : side - 1)) % side;
            uint64_t next = node + next_at * stride - at * stride;
            add_link(wiring, links, (goes_up ? node : next) * (uint64_t)wiring->count + (uint64_t)i,
                     !goes_up);
            node = next;
            at = next_at;
        }
    }
}

/* The target chooses among the switches of a tier that have that node below them. */
static uint64_t tree_cable(const level_t *level, uint64_t node, uint64_t target, uint64_t cable)
{
    uint64_t below = node / level->nodes_below * level->planes + target % level->planes;
    uint64_t parent = target / level->planes % level->parents;
    return level->first_cable + (below * level->parents + parent) * level->cables + cable;
}

static void route_fat_tree(const wiring_t *wiring, uint64_t source, uint64_t target, GArray *links)
{
    const level_t *level = wiring->levels;
    for (; level < wiring->levels + wiring->count &&
           source / level->nodes_below != target / level->nodes_below;
         level++) {
        uint64_t cable = target / level->planes / level->parents % level->cables;
        add_link(wiring, links, tree_cable(level, source, target, cable), false);
    }
    /* SimGrid looks through a switch's ports from after the last switch's, and only then chooses
     * the cable by the source. */
    for (uint64_t first_port = UINT32_MAX; level-- > wiring->levels;) {
        uint64_t child = target / level->nodes_below % level->children;
        uint64_t cable = (first_port + level->children - 1 - child) / level->children;
        cable = cable < level->cables ? cable : source % level->cables;
        add_link(wiring, links, tree_cable(level, target, target, cable), true);
        first_port = cable * level->children + child + 1;
    }
}

static double find_route(const router_t *router, const host_t *from, const host_t *to,
                         GArray *links)
{
    const wiring_t *wiring = (const wiring_t *)router;
    if (wiring->is_torus) {
        route_torus(wiring, from->position, to->position, links);
    } else {
        route_fat_tree(wiring, from->position, to->position, links);
    }
    return 0;
}

static char *name_torus_cable(const wiring_t *wiring, uint64_t cable, const char *ending)
{
    uint64_t node = cable / (uint64_t)wiring->count;
    uint64_t dimension = cable % (uint64_t)wiring->count;
    uint64_t stride = 1;
    for (uint64_t i = 0; i < dimension; i++) {
        stride *= wiring->sides[i];
    }
    uint64_t at = node / stride % wiring->sides[dimension];
    uint64_t next = node + (at + 1) % wiring->sides[dimension] * stride - at * stride;
    return g_strdup_printf("%s_link_from_%lu_to_%lu%s", wiring->name, node, next, ending);
}

/* Switches are numbered downwards from twice the number of nodes. */
static long switch_number(const wiring_t *wiring, const level_t *level, uint64_t position)
{
    return (long)(2 * wiring->nodes - 1 - level->first_switch - position);
}

static char *name_tree_cable(const wiring_t *wiring, uint64_t cable, const char *ending)
{
    const level_t *level = &wiring->levels[wiring->count - 1];
    while (cable < level->first_cable) {
        level--;
    }
    uint64_t pair = (cable - level->first_cable) / level->cables;
    uint64_t below = pair / level->parents;
    uint64_t group = below / level->planes / level->children;
    uint64_t above =
        (group * level->parents + pair % level->parents) * level->planes + below % level->planes;
    return g_strdup_printf("link_from_%ld_%ld_%lu%s",
                           level == wiring->levels ? (long)below
                                                   : switch_number(wiring, level - 1, below),
                           switch_number(wiring, level, above), cable, ending);
}

static link_spec_t describe_link(const router_t *router, uint64_t link)
{
    const wiring_t *wiring = (const wiring_t *)router;
    const char *direction = link % 2 == 0 ? "_UP" : "_DOWN";
    const char *ending = wiring->is_duplex ? direction : "";
    const char *name = wiring->is_torus ? name_torus_cable(wiring, link / 2, ending)
                                        : name_tree_cable(wiring, link / 2, ending);
    return (link_spec_t){name, wiring->bandwidth, wiring->latency, true};
}

static int read_numbers(const char *text, uint64_t *numbers)
{
    int count = 0;
    for (char *rest = (char *)text; *rest != '\0';) {
        numbers[count++] = strtoull(rest, &rest, 10);
    }
    return count;
}

static void read_levels(wiring_t *wiring, const char *(*property)(const char *id))
{
    uint64_t parents[SHAPE_MOST_SIDES] = {0};
    uint64_t cables[SHAPE_MOST_SIDES] = {0};
    read_numbers(property("parents"), parents);
    read_numbers(property("cables"), cables);
    uint64_t below = wiring->nodes;
    level_t next = {.nodes_below = 1, .planes = 1};
    for (int i = 0; i < wiring->count; i++) {
        next.children = wiring->sides[i];
        next.parents = parents[i];
        next.cables = cables[i];
        wiring->levels[i] = next;
        next.first_cable += below * next.parents * next.cables;
        below = below / wiring->sides[i] * next.parents;
        next.first_switch += below;
        next.nodes_below *= next.children;
        next.planes *= next.parents;
    }
}

const router_t *wiring_new(const char *(*property)(const char *id))
{
    const char *kind = property("orrery.outline");
    if (kind == NULL) {
        return NULL;
    }
    wiring_t *wiring = g_new(wiring_t, 1);
    *wiring = (wiring_t){.router = {find_route, describe_link},
                         .bandwidth = g_ascii_strtod(property("bandwidth"), NULL),
                         .latency = g_ascii_strtod(property("latency"), NULL),
                         .name = property("name"),
                         .is_torus = strcmp(kind, "TORUS") == 0,
                         .is_duplex = strcmp(property("sharing"), "SPLITDUPLEX") == 0,
                         .nodes = 1};
    wiring->count = read_numbers(property("sides"), wiring->sides);
    for (int i = 0; i < wiring->count; i++) {
        wiring->nodes *= wiring->sides[i];
    }
    if (!wiring->is_torus) {
        read_levels(wiring, property);
    }
    return &wiring->router;
}
