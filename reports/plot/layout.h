/* Keeps what a panel draws from hiding the rest. */
#pragma once

#include "reports/plot/plot.h"

/* In pixels. */
enum {
    LAYOUT_LETTER_WIDTH = 7
};

/* A place for the label of each crossover, clear of the other labels and, where there is room, of
 * the curves. `size` is the panel's in pixels, and the points are shares of it. */
GPtrArray *layout_place_labels(const plot_t *plot, const panel_t *panel, point_t size);

/* How many later series lie on top of the one of that style, in the panel where most do. */
guint layout_count_covers(const plot_t *plot, guint style);
