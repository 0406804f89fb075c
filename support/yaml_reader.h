/* YAML text to nodes. */
#ifndef ORRERY_SUPPORT_YAML_READER_H
#define ORRERY_SUPPORT_YAML_READER_H

#include "support/yaml.h"

/* Resolves anchors and "<<" merges, and refuses what libyaml would let pass misread: duplicate
 * keys, cycles, a second document, "[1,000]" and "{a:2us}". NULL on error. */
const yaml_t *yaml_read(const char *text, const char *file, GError **error);

#endif
