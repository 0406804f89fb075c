/* The platform's links, as stages of a fabric. */
#pragma once

#include "models/hardware/fabric/fabric.h"

typedef struct links links_t;

links_t *links_new(const params_t *params, const router_t *router);

/* Adds the links from one host to the other, and fails the run if there is no such route. */
void links_add_route(links_t *links, const host_t *from, const host_t *to, route_builder_t *route);

/* Of the route; 0 if there is none. */
size_t links_count(links_t *links, const host_t *from, const host_t *to);

/* Scales the bandwidth of a route's link, counted from 1, and of its match on the way back. */
void links_slow(links_t *links, const host_t *from, const host_t *to, size_t hop, double factor);

/* Returns the time for which that link was busy. */
double links_find_busiest(const links_t *links, GString *name);
