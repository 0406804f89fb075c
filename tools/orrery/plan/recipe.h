/* What a command was asked to run, in a form that the manifest keeps so that it can be repeated. */
#pragma once

#include "tools/orrery/plan/plan.h"

/* The name of a scenario that has no file. */
#define UNSAVED_SCENARIO "exec.yaml"

/* The --set options as a mapping. NULL on error. */
yaml_t *recipe_read_settings(const GPtrArray *settings, GError **error);

/* Plans scenario files, or the one manifest that `files` names, with the --set and --only
 * options. NULL on error. */
plan_t *recipe_plan(const GPtrArray *files, const GPtrArray *settings, const GPtrArray *choices,
                    GError **error);

/* Plans a scenario that has no file, as though it were one in the working folder. */
plan_t *recipe_plan_yaml(const yaml_t *scenario, GError **error);
