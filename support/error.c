#include "support/error.h"

#include "support/arena.h"

const char *place_prefix(place_t place)
{
    if (place.file == NULL) {
        return "";
    }
    return place.line > 0 ? arena_printf("%s:%d: ", place.file, place.line)
                          : arena_printf("%s: ", place.file);
}

const char *place_refer(place_t place)
{
    if (place.line > 0) {
        return arena_printf("on line %d", place.line);
    }
    return place.file != NULL ? arena_printf("by %s", place.file) : "on the command line";
}

void error_set(GError **error, place_t place, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *message = g_strdup_vprintf(format, args);
    va_end(args);
    g_set_error(error, g_quark_from_static_string("orrery"), 0, "%s%s", place_prefix(place),
                message);
}

void error_locate(GError **error, place_t place, const char *subject)
{
    g_prefix_error(error, "%s%s%s", place_prefix(place), subject != NULL ? subject : "",
                   subject != NULL ? ": " : "");
}
