/* Axes and variants that made no difference to the results. */
#ifndef ORRERY_STUDY_IDLE_H
#define ORRERY_STUDY_IDLE_H

#include "study/study.h"

/* Adds a note on each, unless `notes` has one on that axis. */
void idle_note(const study_t *study, GPtrArray *notes);

#endif
