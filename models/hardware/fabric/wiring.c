/* A torus is routed one dimension after another, and a fat tree by destination modulo k (Zahavi,
 * "D-Mod-K Routing Providing Non-Blocking Traffic for Shift Permutations on Real Life Fat Trees",
 * 2010). A link's number is twice its cable's, and one more for the way down. */
#include "models/hardware/fabric/wiring.h"

#include "config/params/setting.h"
#include "models/engine/containers/id_table.h"

#include <stdlib.h>
#include <string.h>

/* Of a fat tree: the cables from the nodes, or from one tier of switches, to the next above. */
typedef struct level {
    uint64_t children, parents, cables; /* of a switch above, of one below, and between two */
    uint64_t nodes_below;               /* each that is below */
    uint64_t ways_below;                /* how many of those have the same nodes below them */
    uint64_t first_cable, first_switch; /* of those above */
} level_t;

static struct {
    wiring_t links;
    const char *name;
    bool is_torus, is_duplex;
    int count; /* of dimensions or levels */
    uint64_t sides[SHAPE_MOST_SIDES], nodes;
    level_t levels[SHAPE_MOST_SIDES];
    id_table_t positions; /* by host */
    GArray *route;
} wiring;

static int read_numbers(const char *property, uint64_t *numbers)
{
    int count = 0;
    for (char *rest = (char *)bridge_platform_property(property); *rest != '\0';) {
        numbers[count++] = strtoull(rest, &rest, 10);
    }
    return count;
}

static void read_levels(void)
{
    uint64_t parents[SHAPE_MOST_SIDES] = {0};
    uint64_t cables[SHAPE_MOST_SIDES] = {0};
    read_numbers("parents", parents);
    read_numbers("cables", cables);
    uint64_t below = wiring.nodes;
    level_t next = {.nodes_below = 1, .ways_below = 1};
    for (int i = 0; i < wiring.count; i++) {
        next.children = wiring.sides[i];
        next.parents = parents[i];
        next.cables = cables[i];
        wiring.levels[i] = next;
        next.first_cable += below * next.parents * next.cables;
        below = below / wiring.sides[i] * next.parents;
        next.first_switch += below;
        next.nodes_below *= next.children;
        next.ways_below *= next.parents;
    }
}

const wiring_t *wiring_read(void)
{
    const char *kind = bridge_platform_property("orrery.outline");
    if (kind == NULL) {
        return NULL;
    }
    wiring.links = (wiring_t){g_ascii_strtod(bridge_platform_property("bandwidth"), NULL),
                              g_ascii_strtod(bridge_platform_property("latency"), NULL)};
    wiring.name = bridge_platform_property("name");
    wiring.is_torus = strcmp(kind, "TORUS") == 0;
    wiring.is_duplex = strcmp(bridge_platform_property("sharing"), "SPLITDUPLEX") == 0;
    wiring.count = read_numbers("sides", wiring.sides);
    wiring.nodes = 1;
    for (int i = 0; i < wiring.count; i++) {
        wiring.nodes *= wiring.sides[i];
    }
    if (!wiring.is_torus) {
        read_levels();
    }
    wiring.route = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    return &wiring.links;
}

static uint64_t position_of(const bridge_host_t *host)
{
    uint64_t *position = id_table_find(&wiring.positions, (uintptr_t)host);
    if (position == NULL) {
        position = g_new(uint64_t, 1);
        *position = strtoull(bridge_host_property(host, "position"), NULL, 10);
        id_table_add(&wiring.positions, (uintptr_t)host, position);
    }
    return *position;
}

static void add_link(uint64_t cable, bool is_down)
{
    uint64_t link = 2 * cable + (is_down && wiring.is_duplex);
    g_array_append_val(wiring.route, link);
}

/* Each node has a cable to the next in every dimension. */
static void route_torus(uint64_t node, uint64_t target)
{
    uint64_t stride = 1;
    for (int i = 0; i < wiring.count; stride *= wiring.sides[i++]) {
        uint64_t side = wiring.sides[i];
        uint64_t at = node / stride % side;
        uint64_t goal = target / stride % side;
        uint64_t half = side / 2;
        bool goes_up =
            (goal > at && goal <= at + half) || (at > half && (at + half) % side >= goal);
        while (at != goal) {
            uint64_t next_at = (at + (goes_up ? 1 : side - 1)) % side;
            uint64_t next = node + next_at * stride - at * stride;
            add_link((goes_up ? node : next) * (uint64_t)wiring.count + (uint64_t)i, !goes_up);
            node = next;
            at = next_at;
        }
    }
}

/* `way` tells apart the switches of a tier that have the same nodes below them. */
static void add_tree_link(const level_t *level, uint64_t node, uint64_t way, uint64_t cable,
                          bool is_down)
{
    uint64_t below = node / level->nodes_below * level->ways_below + way % level->ways_below;
    uint64_t parent = way / level->ways_below % level->parents;
    add_link(level->first_cable + (below * level->parents + parent) * level->cables + cable,
             is_down);
}

static void route_fat_tree(uint64_t source, uint64_t target)
{
    const level_t *level = wiring.levels;
    for (; level < wiring.levels + wiring.count &&
           source / level->nodes_below != target / level->nodes_below;
         level++) {
        add_tree_link(level, source, target,
                      target / level->ways_below / level->parents % level->cables, false);
    }
    /* SimGrid looks through a switch's ports from after the last switch's, and only then chooses
     * the cable by the source. */
    for (uint64_t first_port = UINT32_MAX; level-- > wiring.levels;) {
        uint64_t child = target / level->nodes_below % level->children;
        uint64_t cable = (first_port + level->children - 1 - child) / level->children;
        cable = cable < level->cables ? cable : source % level->cables;
        add_tree_link(level, target, target, cable, true);
        first_port = cable * level->children + child + 1;
    }
}

const GArray *wiring_find_route(const bridge_host_t *from, const bridge_host_t *to)
{
    g_array_set_size(wiring.route, 0);
    (wiring.is_torus ? route_torus : route_fat_tree)(position_of(from), position_of(to));
    return wiring.route;
}

static char *name_torus_cable(uint64_t cable, const char *ending)
{
    uint64_t node = cable / (uint64_t)wiring.count;
    uint64_t dimension = cable % (uint64_t)wiring.count;
    uint64_t stride = 1;
    for (uint64_t i = 0; i < dimension; i++) {
        stride *= wiring.sides[i];
    }
    uint64_t at = node / stride % wiring.sides[dimension];
    uint64_t next = node + (at + 1) % wiring.sides[dimension] * stride - at * stride;
    return g_strdup_printf("%s_link_from_%lu_to_%lu%s", wiring.name, node, next, ending);
}

/* Switches are numbered downwards from twice the number of nodes. */
static long switch_number(const level_t *level, uint64_t position)
{
    return (long)(2 * wiring.nodes - 1 - level->first_switch - position);
}

static char *name_tree_cable(uint64_t cable, const char *ending)
{
    const level_t *level = &wiring.levels[wiring.count - 1];
    while (cable < level->first_cable) {
        level--;
    }
    uint64_t pair = (cable - level->first_cable) / level->cables;
    uint64_t below = pair / level->parents;
    uint64_t group = below / level->ways_below / level->children;
    uint64_t above = (group * level->parents + pair % level->parents) * level->ways_below +
                     below % level->ways_below;
    return g_strdup_printf("link_from_%ld_%ld_%lu%s",
                           level == wiring.levels ? (long)below : switch_number(level - 1, below),
                           switch_number(level, above), cable, ending);
}

char *wiring_name_link(uint64_t link)
{
    const char *ending = !wiring.is_duplex ? "" : link % 2 == 0 ? "_UP" : "_DOWN";
    return (wiring.is_torus ? name_torus_cable : name_tree_cable)(link / 2, ending);
}
