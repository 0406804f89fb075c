/* YAML text to nodes. */
#pragma once

#include "support/yaml.h"

/* Resolves anchors and "<<" merges, and refuses what libyaml would let pass misread: duplicate
 * keys, cycles, a second document, "[1,000]" and "{a:2us}". NULL on error. */
const yaml_t *yaml_read(const char *text, const char *file, GError **error);
