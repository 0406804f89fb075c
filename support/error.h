/* Errors in the user's input. Whoever finds one words it, with its place and a remedy; the
 * command prints it once. Outputs are written only on success. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct place {
    const char *file; /* or the option that gave the value; NULL if there is neither */
    int line;         /* 0 if unknown */
} place_t;

#define PLACE_NONE ((place_t){NULL, 0})

/* "file:line: ", or as much of it as is known. */
const char *place_prefix(place_t place);

/* "on line 3", or "by -n", for a message about a second place. */
const char *place_refer(place_t place);

void error_set(GError **error, place_t place, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Sets the error and yields false, for "return FAIL_AT(...)". */
#define FAIL_AT(error, place, ...) (error_set((error), (place), __VA_ARGS__), false)
#define FAIL(error, ...) FAIL_AT((error), PLACE_NONE, __VA_ARGS__)

/* The same for a function that returns a pointer, with error_set()'s arguments. */
#define FAIL_NULL(...) (error_set(__VA_ARGS__), NULL)

/* Adds the place, and what was being read, to an error from code that knew neither. */
void error_locate(GError **error, place_t place, const char *subject);
#define FAIL_WITHIN(error, place, subject) (error_locate((error), (place), (subject)), false)
