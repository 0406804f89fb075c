/* Writes a machine in the one form that SimGrid reads without surprises. */
#include "models/platform/machine.h"

#include "models/platform/outline.h"
#include "models/platform/rewire.h"
#include "support/arena.h"
#include "support/list.h"

#include <string.h>

typedef struct writer {
    const machine_t *machine;
    GString *text;
    int line;
    bool is_for_smpi;
} writer_t;

static void write_text_attribute(writer_t *writer, const char *name, const char *text)
{
    g_autofree char *escaped = g_markup_escape_text(text, -1);
    g_string_append_printf(writer->text, " %s=\"%s\"", name, g_strdelimit(escaped, "\n", ' '));
}

static void write_quantities(writer_t *writer, const attribute_t *attribute)
{
    const char *unit = attribute->dimension == DIMENSION_TIME    ? "s"
                       : attribute->dimension == DIMENSION_SPEED ? "f"
                                                                 : "Bps";
    g_string_append_printf(writer->text, " %s=\"", attribute->name);
    for (size_t i = 0; i < attribute->value_count; i++) {
        double value = attribute->values[i];
        if (attribute->param != PARAM_COUNT) {
            value = machine_apply(writer->machine, attribute->param, value);
        }
        g_string_append_printf(writer->text, "%s%.17g%s", i > 0 ? "," : "", value, unit);
    }
    g_string_append_c(writer->text, '"');
}

static void write_attributes(writer_t *writer, const element_t *element)
{
    const machine_t *machine = writer->machine;
    bool is_rewired = machine->is_rewired && element == machine->platform->cluster;
    LIST_FOR_EACH (const attribute_t, attribute, element->attributes) {
        if (attribute->value_count > 0) {
            write_quantities(writer, attribute);
        } else if (!is_rewired || !attribute_is_about_wiring(attribute)) {
            write_text_attribute(writer, attribute->name, attribute->text);
        }
    }
    if (is_rewired) {
        write_text_attribute(writer, "radical", rewire_radical(machine));
        write_text_attribute(writer, "topology", topology_simgrid_kind(&machine->topology));
        write_text_attribute(writer, "topo_parameters",
                             topology_simgrid_parameters(&machine->topology));
    }
    /* SimGrid's torus has no route from a node to itself. This is its default for other zones. */
    bool is_torus = is_rewired ? machine->topology.kind == TOPOLOGY_TORUS
                               : strcmp(element_text(element, "topology", ""), "TORUS") == 0;
    if (writer->is_for_smpi && is_torus && element_attribute(element, "loopback_bw") == NULL) {
        write_text_attribute(writer, "loopback_bw", "10GBps");
    }
}

static void write_children(writer_t *writer, const element_t *parent)
{
    LIST_FOR_EACH (const element_t, element, parent->children) {
        /* Properties have been moved to the front, so their lines say nothing. */
        for (; !element_is(element, "prop") && writer->line < element->place.line; writer->line++) {
            g_string_append_c(writer->text, '\n');
        }
        g_string_append_printf(writer->text, "<%s", element->name);
        write_attributes(writer, element);
        g_string_append_c(writer->text, '>');
        write_children(writer, element);
        g_string_append_printf(writer->text, "</%s>", element->name);
    }
}

char *machine_write_xml(const machine_t *machine, bool is_for_smpi)
{
    writer_t writer = {machine,
                       g_string_new("<?xml version='1.0'?>"
                                    "<!DOCTYPE platform SYSTEM \"https://simgrid.org/simgrid.dtd\">"
                                    "<platform version=\"4.1\">"),
                       1, is_for_smpi};
    if (!is_for_smpi && outline_suits(machine)) {
        outline_write(writer.text, machine);
    } else {
        write_children(&writer, machine->platform->root);
    }
    g_string_append(writer.text, "</platform>\n");
    return g_string_free(writer.text, FALSE);
}

char *machine_write_hosts(const machine_t *machine)
{
    GString *text = g_string_new("");
    g_autofree int *nodes = machine_place_ranks(machine);
    for (int rank = 0; rank < machine->ranks; rank++) {
        g_autofree char *name = machine_name_node(machine, nodes[rank]);
        g_string_append_printf(text, "%s\n", name);
    }
    return g_string_free(text, FALSE);
}
