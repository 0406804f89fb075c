/* A CSV file of someone else's points. */
#include "config/table/curve.h"
#include "tests/fuzz/fuzz.h"

void fuzz_one(const char *bytes, size_t size)
{
    const char *text = source_read(fuzz_file(bytes, size), PLACE_NONE, NULL);
    for (int is_named = 0; text != NULL && is_named < 2; is_named++) {
        g_autoptr(GError) error = NULL;
        const curve_t *curve =
            curve_parse(text, "points.csv",
                        &(curve_names_t){"bytes", is_named ? "overhead" : NULL, "latency"}, &error);
        g_assert(curve != NULL ? error == NULL && curve->points->len > 0 : error != NULL);
        for (guint i = 0; curve != NULL && i < curve->points->len; i++) {
            const point_t *point = curve->points->pdata[i];
            g_assert(isfinite(point->x) && isfinite(point->y));
        }
    }
}
