/* Axes and variants that made no difference to the results. */
#pragma once

#include "study/study.h"

/* Adds a note on each, unless `notes` has one on that axis. */
void idle_note(const study_t *study, GPtrArray *notes);
