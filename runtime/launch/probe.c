/* Tries a platform in a process of its own, since SimGrid aborts on many faults. The message is
 * written before each step, so that it is there if the step does not return. */
#include "models/engine/bridge.h"
#include "runtime/launch/launch.h"
#include "runtime/launch/launcher.h"

#include <stdio.h>
#include <sys/time.h>

/* From this many hosts, spread evenly, every route is tried both ways. */
#define MOST_SOURCES 32

static void try_route(const bridge_host_t *from, const bridge_host_t *to)
{
    bridge_route_t route;
    snprintf(launch->message, sizeof launch->message,
             "there is no route from '%s' to '%s'; add one, or check its gateways",
             bridge_host_name(from), bridge_host_name(to));
    /* Where there is no route, Dijkstra routing searches for ever. */
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_sec = 2}, NULL);
    if (from != to && !bridge_find_route(from, to, &route)) {
        launch->state = LAUNCH_FAILED;
        launcher_fail(2, "");
    }
}

void launcher_probe(void)
{
    g_autofree char *text = NULL;
    g_strlcpy(launch->message, "SimGrid cannot load this platform", sizeof launch->message);
    const char *complaint = bridge_load_platform(LAUNCH_PLATFORM_PATH);
    if (complaint != NULL || !g_file_get_contents(LAUNCH_HOSTS_PATH, &text, NULL, NULL)) {
        launcher_fail(2, complaint != NULL ? complaint : "the list of hosts is missing");
    }
    g_auto(GStrv) names = g_strsplit(g_strchomp(text), "\n", -1);
    g_autoptr(GPtrArray) hosts = g_ptr_array_new();
    for (char **name = names; *name != NULL; name++) {
        g_ptr_array_add(hosts, bridge_host_named(*name));
    }
    for (guint from = 0; from < hosts->len; from += 1 + hosts->len / (MOST_SOURCES + 1)) {
        for (guint to = 0; to < hosts->len; to++) {
            try_route(hosts->pdata[from], hosts->pdata[to]);
            try_route(hosts->pdata[to], hosts->pdata[from]);
        }
    }
    launcher_finish();
}
