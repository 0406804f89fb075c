/* How far results can be trusted: means over repetitions, and ranges under uncertain parameters. */
#pragma once

#include "study/study.h"

/* Adds a section for each of the two that the experiment has. */
void spread_describe(const study_t *study, const experiment_t *experiment, GPtrArray *sections);
