/* The calls into SimGrid. They are written in C++ because SimGrid has no C form for most. */
#ifndef ORRERY_ENGINE_BRIDGE_H
#define ORRERY_ENGINE_BRIDGE_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct bridge_host bridge_host_t;
typedef struct bridge_link bridge_link_t;

/* Launch (bridge_launch.cpp) */

/* Runs the program as SMPI processes. `loaded`, if given, is called once the platform is. */
int bridge_launch(int argc, char **argv, void (*loaded)(void));

/* Loads a platform alone. Returns NULL, or SimGrid's complaint. */
const char *bridge_load_platform(const char *path);

typedef struct bridge_smpi_watcher {
    void (*message)(double bytes);
    void (*computed)(double seconds);
    void (*deadlock)(void);
    void (*unfinished)(void); /* a rank ended between MPI_Init and MPI_Finalize */
} bridge_smpi_watch_t;

/* For the smpi stack: report what SimGrid's own MPI does, and charge it computation. */
void bridge_smpi_watch(const bridge_smpi_watch_t *watch);
void bridge_smpi_compute(double flops);

/* Processes and the clock (bridge_actors.cpp) */

bridge_host_t *bridge_host_self(void);

/* The rank that is running, or -1 for SimGrid's scheduler. */
int bridge_rank_self(void);

/* Leaves the calling process for good, and runs `then` in the scheduler. */
void bridge_suspend(void (*then)(void));

double bridge_clock(void);

/* From the scheduler: sets the one alarm, replacing any earlier setting. */
void bridge_set_alarm(double time, void (*ring)(void));

/* Hosts, routes and the flow solver (bridge_network.cpp) */

bridge_host_t *bridge_host_named(const char *name);
const char *bridge_host_name(const bridge_host_t *host);
double bridge_host_speed(const bridge_host_t *host);

/* NULL if the host, or the outermost zone, has no such <prop>. */
const char *bridge_host_property(const bridge_host_t *host, const char *id);
const char *bridge_platform_property(const char *id);

typedef struct bridge_route {
    bridge_link_t *const *links; /* valid until the next call */
    size_t count;
    double latency; /* of the whole route, which coordinates can make more than its links' */
} bridge_route_t;

/* False if the platform has no such route. */
bool bridge_find_route(const bridge_host_t *from, const bridge_host_t *to, bridge_route_t *route);

const char *bridge_link_name(const bridge_link_t *link);
double bridge_link_bandwidth(const bridge_link_t *link);
double bridge_link_latency(const bridge_link_t *link);
bool bridge_link_is_shared(const bridge_link_t *link);

/* A link without latency that exists only for flows. */
bridge_link_t *bridge_flow_link(double bandwidth, bool shared);

/* From the scheduler: moves `bytes`, more than none, over links from bridge_flow_link(). */
void bridge_flow_start(bridge_link_t *const *links, size_t count, size_t bytes,
                       void (*done)(void *), void *data);

#ifdef __cplusplus
}
#endif

#endif
