/* Text with ${...} in it. */
#include "config/scenario/expression.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>

static const char *look_up(G_GNUC_UNUSED void *data, const char *name, GError **error)
{
    static const char *const values[] = {"4",     "0",         "1KiB", "2us", "x2",
                                         "1Gb/s", "unlimited", "3d",   "word"};
    if (strlen(name) > G_N_ELEMENTS(values)) {
        error_set(error, PLACE_NONE, "no such name");
        return NULL;
    }
    return values[strlen(name) - 1];
}

void fuzz_one(const char *bytes, G_GNUC_UNUSED size_t size)
{
    for (int drops_units = 0; drops_units < 2; drops_units++) {
        g_autoptr(GError) error = NULL;
        scope_t scope = {look_up, NULL, drops_units};
        const char *text = expression_substitute(bytes, &scope, &error);
        g_assert((text != NULL) == (error == NULL));
        g_assert_cmpstr(expression_substitute(expression_escape(bytes), &scope, NULL), ==, bytes);
    }
}
