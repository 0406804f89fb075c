/* Puts the names in a scenario into Orrery's own spelling, so that what reads it need know only
 * that one. A name that matches nothing is left for its reader to refuse. */
#pragma once

#include "support/yaml.h"

/* All but the figures, fits and claims. `text` is the file: a name that one of its ${...} uses is
 * the user's own, and stays as it is. */
const yaml_t *spelling_of_scenario(const yaml_t *root, const char *text);

/* A figure, fit or claim, which may name these axes and metrics. The metrics are NULL if a
 * program names its own as it runs, since its "Time" would not be Orrery's "time". */
const yaml_t *spelling_of_request(const yaml_t *spec, const GPtrArray *axes,
                                  const GPtrArray *metrics);
