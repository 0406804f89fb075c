/* What the targets of "./dev fuzz" share. Each feeds one parser, and asserts what its callers rely
 * on. */
#pragma once

#include "support/arena.h"
#include "support/list.h"
#include "support/source.h"

#include <math.h>

/* Each target defines this. The bytes have a NUL after them, and may be any. */
void fuzz_one(const char *bytes, size_t size);

/* The path of a file, in memory, that holds the bytes. */
const char *fuzz_file(const char *bytes, size_t size);
