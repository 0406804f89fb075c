/* The routes of a large torus or fat tree, worked out when they are needed. SimGrid would first
 * make every link, which for a fat tree takes time quadratic in its nodes. The routes and the names
 * of their links are the ones that SimGrid gives. */
#ifndef ORRERY_FABRIC_WIRING_H
#define ORRERY_FABRIC_WIRING_H

#include "models/engine/bridge.h"

#include <glib.h>
#include <stdint.h>

/* All its links are alike. */
typedef struct wiring {
    double bandwidth, latency;
} wiring_t;

/* NULL unless the platform is only an outline; see config/platform/outline.c. */
const wiring_t *wiring_read(void);

/* The numbers of the links, as uint64_t, until the next call. */
const GArray *wiring_find_route(const bridge_host_t *from, const bridge_host_t *to);

/* The caller frees it. */
char *wiring_name_link(uint64_t link);

#endif
