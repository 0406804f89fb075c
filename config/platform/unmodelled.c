#include "config/platform/unmodelled.h"

#include "support/arena.h"
#include "support/list.h"
#include "support/pattern.h"

#include <string.h>

#define NO_DISKS "a program's files are the host's, and take no emulated time"
#define NO_PROFILES                                                                                \
    "hosts and links that change or fail during a run are not modelled; remove it, and disturb "   \
    "the run with slow.*, noise.* or background.*"

typedef struct verdict {
    const char *pattern;
    bool is_refused;
    const char *reason;
} verdict_t;

/* In each table, the first that matches applies. */
static const verdict_t elements[] = {
    {"^trace_connect$", true, NO_PROFILES},
    {"^include$", true, "SimGrid no longer reads it; paste the other file's elements here"},
    {"^trace$", false, "nothing is connected to it"},
    {"^(actor|process)$", false, "the run's ranks are the only processes"},
    {"^random$", false, "nothing draws from it"},
    {"^(disk|storage|storage_type|mount)$", false, NO_DISKS},
    {NULL, false, NULL}};

/* Those that SimGrid or its plugins read on a host, link or zone. */
static const verdict_t properties[] = {
    {"^smpi/(os|ois)$", true, "set mpi.send_overhead on the outermost <zone> instead"},
    {"^smpi/or$", true, "set mpi.recv_overhead on the outermost <zone> instead"},
    {"^remote_disk$", false, NO_DISKS},
    {"^(watt(age)?_(per_state|off|range)|wifi_watt_values|control_duration)$", false,
     "energy is not modelled"},
    {"^plugin/dvfs/", false, "no governor runs, so a host stays at its pstate"},
    {"^(access_point|wifi_distance|mcs|nss)$", false, "the platform has no Wi-Fi"},
    {NULL, false, NULL}};

/* Of a <config>, as "name=value". */
static const verdict_t options[] = {
    {"^network/(model=CM02|crosstraffic=(0|no|off|false)|(latency|bandwidth)-factor=1(\\.0*)?|"
     "(weight-S|TCP-gamma)=0(\\.0*)?)$",
     false, "Orrery's links work so anyway"},
    {"^(tracing|contexts|debug|exception|model-check|maxmin|surf|disk|storage|path)[/=]|"
     "^(cpu|network)/(optim|maxmin-selective-update)=|^cpu/model=Cas01$|"
     "^host/model=(default|compound)$|^plugin=(host|link)_(energy|load)$|"
     "^smpi/(tmpdir|keep-temps|privatization|display-\\w+|list-leaks)=",
     false, "it is about how SimGrid runs, not about the machine"},
    {"^network/loopback-", true, "set node.bandwidth and node.latency instead"},
    {"", true,
     "SimGrid's options are not applied, and this one would change the results; remove it, and "
     "use Orrery's parameters ('orrery list parameters')"},
    {NULL, false, NULL}};

void note_no_bearing(GPtrArray *notes, place_t place, const char *subject, const char *reason)
{
    g_autofree char *text = g_strdup_printf("%s has no bearing on a run: %s", subject, reason);
    LIST_FOR_EACH (const char, note, notes) {
        if (g_str_has_suffix(note, text)) {
            return;
        }
    }
    list_add(notes, arena_printf("%s%s", place_prefix(place), text));
}

static bool judge(const verdict_t *verdict, const char *text, place_t place, const char *subject,
                  GPtrArray *notes, GError **error)
{
    while (verdict->pattern != NULL && !pattern_matches(verdict->pattern, text)) {
        verdict++;
    }
    if (verdict->is_refused) {
        return FAIL_AT(error, place, "%s: %s", subject, verdict->reason);
    }
    if (verdict->pattern != NULL) {
        note_no_bearing(notes, place, subject, verdict->reason);
    }
    return true;
}

bool unmodelled_check_element(const element_t *element, GPtrArray *notes, GError **error)
{
    return judge(elements, element->name, element->place, arena_printf("<%s>", element->name),
                 notes, error);
}

bool unmodelled_check_property(const element_t *property, bool *keep, GPtrArray *notes,
                               GError **error)
{
    const char *name = pattern_replace("^\\s+|\\s+$", element_text(property, "id", ""), "");
    if (element_is(property->parent, "config")) {
        const char *value = pattern_replace("\\s", element_text(property, "value", ""), "");
        return judge(options, arena_printf("%s=%s", name, value), property->place,
                     arena_printf("%s in <config>", name), notes, error);
    }
    *keep = strcmp(name, "remote_disk") != 0; /* SimGrid would look for the disk, and abort */
    return judge(properties, name, property->place, name, notes, error);
}

/* Early files of version 4 have `state` and `availability`, which SimGrid has since dropped. */
bool unmodelled_check_attribute(const attribute_t *attribute, bool *keep, GError **error)
{
    const char *text = attribute->text;
    if (g_str_has_suffix(attribute->name, "_file")) {
        *keep = false;
        return pattern_matches("^\\s*$", text) || FAIL(error, NO_PROFILES);
    }
    if (strcmp(attribute->name, "state") == 0) {
        *keep = false;
        return pattern_matches("^\\s*ON\\s*$", text) ||
               FAIL(error, "'%s' is not modelled, only ON; remove what is off, and its routes",
                    text);
    }
    if (strcmp(attribute->name, "availability") == 0) {
        *keep = false;
        return pattern_matches("^\\s*1(\\.0*)?\\s*$", text) ||
               FAIL(error, "'%s' is not modelled, only 1; multiply the speed by it instead", text);
    }
    return true;
}
