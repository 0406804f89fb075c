#ifndef ORRERY_SCENARIO_OUTPUT_METRICS_H
#define ORRERY_SCENARIO_OUTPUT_METRICS_H

#include "support/node.h"

/* Reads `metrics:` into a list of output_metric_t. NULL on error. */
GPtrArray *output_metrics_read(const node_t *section, GError **error);

#endif
