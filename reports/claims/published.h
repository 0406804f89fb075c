/* All of a study's published values in one table, be they points or rows of tables. */
#pragma once

#include <glib.h>

#define PUBLISHED_CSV_NAME "published.csv"

void published_tabulate(const GPtrArray *verdicts, GPtrArray *sections);

/* The caller frees it. */
char *published_format_csv(const GPtrArray *verdicts);
