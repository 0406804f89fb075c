/* A number in a `fit:` entry that may depend on a run, such as ${8 * order}.
 *
 * The runner works it out while it plans, and keeps the answer in a cell of the run that has the
 * formula for its name. A stored study then needs no scenario. */
#pragma once

#include "study/study.h"

/* Replaces each ${...} by its value in that run. NULL on error. */
typedef const char *substitute_t(const char *text, const result_t *run, GError **error);

bool formula_has_expression(const yaml_t *formula);

/* A size or a plain number that is not negative. `substitute` is NULL once the runs are planned. */
bool formula_evaluate(const yaml_t *formula, dimension_t dimension, const result_t *run,
                      substitute_t *substitute, double *value, GError **error);
