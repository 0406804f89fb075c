/* Other jobs' packets on the links. */
#pragma once

#include "models/hardware/fabric/fabric.h"

/* Gives a link its share, if the run has any. `is_inner`: it is at neither end of its route. */
void background_load(const params_t *params, stage_t *stage, const char *link_name, bool is_inner);

/* Books the packets that have come by now. For a stage that has a `background`. */
COLD void background_catch_up(stage_t *stage);
