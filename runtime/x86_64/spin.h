/* Tells a spin from a computation, by its code. */
#pragma once

#include <stdbool.h>

/* Whether a short loop without calls starts there, which only another's store can end. */
bool code_is_spin(const unsigned char *start);
