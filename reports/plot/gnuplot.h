#pragma once

#include "reports/plot/plot.h"
#include "reports/plot/script.h"

/* Writes NAME.gp, which holds the data too. */
bool gnuplot_write(const plot_t *plot, const char *folder, const char *name,
                   const GPtrArray *formats, GError **error);
