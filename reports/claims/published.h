/* All of a study's published values in one table, be they points or rows of tables. */
#ifndef ORRERY_CLAIMS_PUBLISHED_H
#define ORRERY_CLAIMS_PUBLISHED_H

#include <glib.h>

#define PUBLISHED_CSV_NAME "published.csv"

void published_tabulate(const GPtrArray *verdicts, GPtrArray *sections);

/* The caller frees it. */
char *published_format_csv(const GPtrArray *verdicts);

#endif
