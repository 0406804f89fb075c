#pragma once

#include "support/yaml.h"

/* An entry of `metrics:`: a number to pick out of the program's output. */
typedef struct output_metric {
    const char *name;
    GRegex *pattern;
    const char *unit; /* as results.csv has it */
    double scale;     /* from the unit that the program prints */
} output_metric_t;

/* Reads `metrics:` into a list of output_metric_t. NULL on error. */
GPtrArray *output_metrics_read(const yaml_t *section, GError **error);
