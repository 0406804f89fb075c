/* Axes and variants that made no difference to the results. */
#ifndef ORRERY_REPORTS_IDLE_H
#define ORRERY_REPORTS_IDLE_H

#include "reports/study.h"

/* Adds a note on each, unless `notes` has one on that axis. */
void idle_note(const study_t *study, GPtrArray *notes);

#endif
