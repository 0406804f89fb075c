/* A large torus or fat tree as SimGrid is given it: only the hosts that have a rank, and no links.
 * The properties describe the rest to models/hardware/fabric/wiring.c. */
#include "config/platform/outline.h"

enum {
    MOST_NODES_IN_FULL = 256
};

bool outline_suits(const machine_t *machine)
{
    const element_t *cluster = machine->platform->cluster;
    topology_kind_t kind = machine->topology.kind;
    return cluster != NULL && machine->nodes > MOST_NODES_IN_FULL &&
           (kind == TOPOLOGY_TORUS || kind == TOPOLOGY_FAT_TREE) &&
           element_attribute(cluster, "limiter_link") == NULL;
}

static void write_text(GString *text, const char *id, const char *value)
{
    g_autofree char *line = g_markup_printf_escaped("<prop id=\"%s\" value=\"%s\"/>", id, value);
    g_string_append(text, line);
}

static void write_levels(GString *text, const char *id, const int *values, int count)
{
    g_autoptr(GString) list = g_string_new("");
    for (int i = 0; i < count; i++) {
        g_string_append_printf(list, " %d", values[i]);
    }
    write_text(text, id, list->str);
}

/* Of a list of speeds, a host runs at the first. */
static double quantity(const machine_t *machine, const char *name)
{
    const attribute_t *own = element_attribute(machine->platform->cluster, name);
    return machine_apply(machine, own->param, own->values[0]);
}

static void write_hosts(GString *text, const machine_t *machine)
{
    g_autofree int *nodes = machine_place_ranks(machine);
    g_autofree bool *is_written = g_new0(bool, (size_t)machine->nodes);
    double speed = quantity(machine, "speed");
    for (int rank = 0; rank < machine->ranks; rank++) {
        if (!is_written[nodes[rank]]) {
            g_autofree char *name = machine_name_node(machine, nodes[rank]);
            g_autofree char *escaped = g_markup_escape_text(name, -1);
            g_string_append_printf(
                text,
                "<host id=\"%s\" speed=\"%.17gf\"><prop id=\"position\" value=\"%d\"/></host>",
                escaped, speed, nodes[rank]);
            is_written[nodes[rank]] = true;
        }
    }
}

void outline_write(GString *text, const machine_t *machine)
{
    const element_t *cluster = machine->platform->cluster;
    const topology_t *topology = &machine->topology;
    g_string_append_printf(text,
                           "<zone id=\"orrery:outline\" routing=\"None\">"
                           "<prop id=\"bandwidth\" value=\"%.17g\"/>"
                           "<prop id=\"latency\" value=\"%.17g\"/>",
                           quantity(machine, "bw"), quantity(machine, "lat"));
    write_text(text, "orrery.outline", topology_simgrid_kind(topology));
    write_text(text, "name", element_text(cluster, "id", ""));
    write_text(text, "sharing", element_text(cluster, "sharing_policy", "SPLITDUPLEX"));
    write_levels(text, "sides", topology->shape.sides, topology->shape.count);
    write_levels(text, "parents", topology->parents, topology->shape.count);
    write_levels(text, "cables", topology->cables, topology->shape.count);
    write_hosts(text, machine);
    g_string_append(text, "</zone>");
}
