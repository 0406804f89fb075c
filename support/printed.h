#pragma once

#include <stdbool.h>

/* Whether all that was printed reached standard output. If not, says so in the command's name. */
bool printed_check(const char *command);
