#ifndef ORRERY_REPORTS_GNUPLOT_H
#define ORRERY_REPORTS_GNUPLOT_H

#include "reports/plot.h"

/* Text as a gnuplot string that is only ever text. */
const char *gnuplot_quote(const char *text);

/* Writes NAME.gp, which holds the data too, and runs it to make NAME.svg and the other formats. */
bool gnuplot_draw(const plot_t *plot, const char *folder, const char *name,
                  const GPtrArray *formats, GError **error);

#endif
