#ifndef ORRERY_SUPPORT_PRINTED_H
#define ORRERY_SUPPORT_PRINTED_H

#include <stdbool.h>

/* Whether all that was printed reached standard output. If not, says so in the command's name. */
bool printed_check(const char *command);

#endif
