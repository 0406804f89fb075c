/* To YAML a comma always ends a list item, though people also write it inside numbers. */
#pragma once

#include "support/yaml.h"

/* Refuses a list such as [8, 65,536] or [x0,5], which can be read in two ways. */
bool commas_check_list(const yaml_t *list, GError **error);
