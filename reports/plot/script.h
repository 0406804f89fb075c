/* What all of a report's gnuplot scripts have in common. */
#pragma once

#include "reports/plot/axis.h"

#define INK "\"#333333\""

/* Margins, in pixels. */
enum {
    RIGHT = 28,
    TITLE_HEIGHT = 46
};

/* Text as a gnuplot string that is only ever text. */
const char *gnuplot_quote(const char *text);

/* In pixels. */
int gnuplot_widest_tick(const axis_t *axis);

GString *gnuplot_start_script(const char *name);

/* Only every `stride`th label is shown. */
const char *gnuplot_format_axis(const char *name, const axis_t *axis, guint stride);
const char *gnuplot_format_output(const char *name, const char *format, int width, int height);
const char *gnuplot_format_title(const char *title, int width, int height);

/* Frees the script. */
bool gnuplot_save_script(GString *script, const char *folder, const char *name, GError **error);

/* Runs each NAME.gp to make NAME.svg and its other formats. It stops at the first that fails. */
bool gnuplot_run(const char *folder, const GPtrArray *names, GError **error);
