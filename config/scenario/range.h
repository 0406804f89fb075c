#pragma once

#include "support/yaml.h"

/* Adds the scalars of {from: 8, to: 4MiB, times: 2} or {from: 1us, to: 9us, step: 2us}. */
bool range_expand(const yaml_t *range, GPtrArray *values, GError **error);
