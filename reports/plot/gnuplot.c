/* The script of a figure of lines or bars. */
#include "reports/plot/gnuplot.h"

#include "reports/plot/crossover.h"
#include "reports/plot/layout.h"
#include "support/arena.h"
#include "support/list.h"

#include <math.h>

/* In pixels. */
enum {
    WIDTH = 580,
    WIDE_WIDTH = 900,
    PANEL_HEIGHT = 270,
    SMALL_PANEL_HEIGHT = 220,
    LEAST_LEFT = 78,
    TICK_LETTERS = 4, /* that fit in it */
    AXIS_HEIGHT = 60,
    GAP = 64,
    ROW_GAP = 100,
    LINE_HEIGHT = 20,
    LEGEND_SAMPLE = 60,
    BAR_LABEL_WIDTH = 32,
    BAR_LABEL_HEIGHT = 15,
    MOST_COVERS = 3 /* that a series' marks grow to show from under */
};

/* Okabe and Ito's palette, which colour-blind readers can tell apart; shapes serve for print. */
static const char *const colours[] = {"#0072B2", "#D55E00", "#009E73", "#CC79A7",
                                      "#E69F00", "#56B4E9", "#000000", "#8C8C8C"};
static const int filled_shapes[] = {7, 5, 9, 13, 11, 15};
static const char *const dashes[] = {"solid", "(8,6)", "(2,5)", "(12,4,2,4)", "(5,10)"};

typedef struct canvas {
    const plot_t *plot;
    GString *script;
    int width, height;
    int columns, rows;
    int left, top, legend_rows, legend_height;
} canvas_t;

static void emit(const canvas_t *canvas, const char *format, ...) G_GNUC_PRINTF(2, 3);

static void emit(const canvas_t *canvas, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_string_append_vprintf(canvas->script, format, args);
    va_end(args);
}

static int text_width(const char *text)
{
    return LAYOUT_LETTER_WIDTH * (int)g_utf8_strlen(text, -1);
}

static GPtrArray *legend_labels(const plot_t *plot)
{
    GPtrArray *labels = arena_list();
    LIST_FOR_EACH (const char, label, plot->legend) {
        list_add(labels, axis_typeset(label));
    }
    LIST_FOR_EACH (const overlay_t, overlay, plot->figure->overlays) {
        list_add(labels, overlay->label);
    }
    return labels;
}

static int panel_height(const plot_t *plot)
{
    return plot->panels->len > 1 ? SMALL_PANEL_HEIGHT : PANEL_HEIGHT;
}

static canvas_t lay_out(const plot_t *plot)
{
    int panels = (int)plot->panels->len;
    canvas_t canvas = {.plot = plot};
    canvas.columns = panels == 4 ? 2 : MIN(panels, 3);
    canvas.rows = (panels + canvas.columns - 1) / canvas.columns;
    canvas.width = plot_is_wide(plot) ? WIDE_WIDTH : WIDTH;
    canvas.top = TITLE_HEIGHT + (panels > 1 ? LINE_HEIGHT : 0);

    canvas.left =
        LEAST_LEFT +
        MAX(0, gnuplot_widest_tick(&plot->y) - TICK_LETTERS * LAYOUT_LETTER_WIDTH) * 3 / 2;

    GPtrArray *labels = legend_labels(plot);
    int widest = 0;
    LIST_FOR_EACH (const char, label, labels) {
        widest = MAX(widest, text_width(label));
    }
    int legend_columns =
        CLAMP((canvas.width - canvas.left) / (widest + LEGEND_SAMPLE), 1, (int)labels->len);
    canvas.legend_rows = ((int)labels->len + legend_columns - 1) / legend_columns;
    canvas.legend_height = widest > 0 ? canvas.legend_rows * LINE_HEIGHT + 8 : 0;
    canvas.height = canvas.top + canvas.rows * panel_height(plot) + (canvas.rows - 1) * ROW_GAP +
                    AXIS_HEIGHT + canvas.legend_height;
    return canvas;
}

static int panel_width(const canvas_t *canvas)
{
    return (canvas->width - canvas->left - RIGHT - (canvas->columns - 1) * GAP) / canvas->columns;
}

/* Only every nth label is shown, so that they fit along a panel. */
static guint label_stride(const canvas_t *canvas, const axis_t *axis)
{
    int needed = 0;
    LIST_FOR_EACH (const tick_t, tick, axis->ticks) {
        needed += *tick->label != '\0' ? gnuplot_widest_tick(axis) + LAYOUT_LETTER_WIDTH : 0;
    }
    return (guint)(1 + needed / (panel_width(canvas) + GAP / 2));
}

static void emit_axes(const canvas_t *canvas)
{
    const plot_t *plot = canvas->plot;
    guint stride = label_stride(canvas, &plot->x);
    emit(canvas, "set border 3 linecolor rgb \"#666666\"\n");
    emit(canvas, "set grid %s ytics back linetype 1 linecolor rgb \"#E4E4E4\"\n",
         plot->has_bars ? "noxtics" : "xtics");
    emit(canvas, "%s%s", gnuplot_format_axis("x", &plot->x, plot->has_bars ? 1 : stride),
         gnuplot_format_axis("y", &plot->y, 1));
    if (plot->has_bars && stride > 1) {
        emit(canvas, "set xtics rotate by 25 right font \",9\"\n");
    } else {
        emit(canvas, "set xlabel %s offset 0,0.5 textcolor rgb " INK "\n",
             gnuplot_quote(plot->x.label));
    }
}

static void emit_rows(const canvas_t *canvas, const GPtrArray *points)
{
    LIST_FOR_EACH (const point_t, point, points) {
        emit(canvas, "%.10g %.10g\n", axis_place(&canvas->plot->x, point->x), point->y);
    }
}

static void emit_points(const canvas_t *canvas, const char *block, const GPtrArray *points)
{
    emit(canvas, "%s << END\n", block);
    emit_rows(canvas, points);
    emit(canvas, "END\n");
}

/* An empty line lifts the pen. */
static void emit_strokes(const canvas_t *canvas, const char *block, const GPtrArray *strokes)
{
    emit(canvas, "%s << END\n", block);
    LIST_FOR_EACH (const GPtrArray, stroke, strokes) {
        emit_rows(canvas, stroke);
        emit(canvas, "\n");
    }
    emit(canvas, "END\n");
}

typedef enum pen {
    PEN_LINES_AND_MARKS,
    PEN_LINES,
    PEN_MARKS
} pen_t;

static const char *style_of(const plot_t *plot, guint style, pen_t pen)
{
    if (style >= plot->legend->len) {
        guint overlay = style - plot->legend->len;
        return arena_printf("with points pointtype %d pointsize 1 linewidth 1.3 linecolor rgb " INK,
                            filled_shapes[overlay % G_N_ELEMENTS(filled_shapes)] - 1);
    }
    bool is_total = plot->figure->split != NULL && style + 1 == plot->legend->len;
    guint look = plot->looks[style];
    const char *colour = is_total ? "#555555" : colours[look % G_N_ELEMENTS(colours)];
    if (plot->has_bars) {
        return arena_printf("with boxes fillstyle solid noborder linecolor rgb \"%s\"", colour);
    }
    static const char *const kinds[] = {"linespoints", "lines", "points"};
    const char *line =
        arena_printf(" linewidth 2 dashtype %s", dashes[look % G_N_ELEMENTS(dashes)]);
    const char *mark = arena_printf(
        " pointtype %d pointsize %.2f", filled_shapes[look % G_N_ELEMENTS(filled_shapes)],
        0.6 + 0.35 * MIN(layout_count_covers(plot, style), MOST_COVERS));
    return arena_printf("with %s%s%s linecolor rgb \"%s\"", kinds[pen],
                        pen != PEN_MARKS ? line : "", pen != PEN_LINES ? mark : "", colour);
}

static guint bars_abreast(const plot_t *plot)
{
    return plot->figure->parts != NULL ? 1 : plot->legend->len;
}

static double bar_width(const plot_t *plot)
{
    return MIN(0.8 / bars_abreast(plot), 0.18 * plot->x.ticks->len);
}

static double bar_offset(const plot_t *plot, const series_t *series)
{
    return plot->has_bars && bars_abreast(plot) > 1
               ? (series->style - (plot->legend->len - 1) / 2.0) * bar_width(plot)
               : 0;
}

static void emit_baseline(const canvas_t *canvas)
{
    const plot_t *plot = canvas->plot;
    if (!isnan(plot->baseline) || plot->y.least < 0) {
        double y = isnan(plot->baseline) ? 0 : plot->baseline;
        emit(canvas,
             "set arrow from graph 0, first %g to graph 1, first %g nohead back linecolor rgb " INK
             "\n",
             y, y);
    }
}

static void emit_crossovers(const canvas_t *canvas, const panel_t *panel)
{
    const plot_t *plot = canvas->plot;
    GPtrArray *places =
        layout_place_labels(plot, panel, (point_t){panel_width(canvas), panel_height(plot)});
    for (guint i = 0; i < places->len; i++) {
        const crossover_t *crossover = panel->crossovers->pdata[i];
        const point_t *place = places->pdata[i];
        const char *ring = arena_printf("%.10g,%.10g", crossover->at.x, crossover->at.y);
        const char *label = arena_printf("graph %.4f,%.4f", place->x, place->y);
        emit(canvas, "set arrow from %s to %s nohead back linewidth 0.6 linecolor rgb " INK "\n",
             ring, label);
        emit(canvas,
             "set label \"\" at %s front point pointtype 6 pointsize 1.3 linecolor rgb " INK "\n",
             ring);
        emit(canvas, "set label %s at %s center front boxed font \",9\" textcolor rgb " INK "\n",
             gnuplot_quote(crossover_label(plot, crossover)), label);
    }
}

/* The end of the bar, or the baseline where that would strike through the label. */
static double bar_label_foot(const plot_t *plot, const point_t *point)
{
    const axis_t *y = &plot->y;
    double end = point->y + copysign(plot_interval(plot, point), point->y);
    double room = (axis_position(y, plot->baseline) - axis_position(y, end)) /
                  (axis_position(y, y->most) - axis_position(y, y->least)) * panel_height(plot);
    return point->y > 0 && room > 0 && room < BAR_LABEL_HEIGHT ? plot->baseline : end;
}

static void emit_bar_labels(const canvas_t *canvas, const panel_t *panel)
{
    const plot_t *plot = canvas->plot;
    if (!plot->has_bars ||
        bars_abreast(plot) * plot->x.ticks->len * (guint)canvas->columns * BAR_LABEL_WIDTH >
            (guint)canvas->width) {
        return;
    }
    LIST_FOR_EACH (const series_t, series, panel->series) {
        if (plot->figure->parts != NULL && series->style + 1 < plot->legend->len) {
            continue; /* only a stack's total */
        }
        LIST_FOR_EACH (const point_t, point, series->points) {
            emit(canvas,
                 "set label \"%s\" at %.10g,%.10g center font \",9\" textcolor rgb " INK
                 " offset 0,%g\n",
                 plot_format_value(plot, point->y), point->x + bar_offset(plot, series),
                 bar_label_foot(plot, point), point->y < 0 ? -0.6 : 0.6);
        }
    }
}

static void emit_intervals(const canvas_t *canvas, const panel_t *panel)
{
    const plot_t *plot = canvas->plot;
    LIST_FOR_EACH (const series_t, series, panel->series) {
        LIST_FOR_EACH (const point_t, point, series->points) {
            double reach = plot_interval(plot, point);
            double x = axis_place(&plot->x, point->x) + bar_offset(plot, series);
            if (reach > 0) {
                emit(canvas,
                     "set arrow from %.10g,%.10g to %.10g,%.10g heads size screen 0.004,90 front "
                     "linecolor rgb " INK "\n",
                     x, MAX(plot->y.least, point->y - reach), x, point->y + reach);
            }
        }
    }
}

static void emit_panel(const canvas_t *canvas, guint index)
{
    const plot_t *plot = canvas->plot;
    const panel_t *panel = plot->panels->pdata[index];
    GPtrArray *elements = arena_list();
    emit(canvas, "set title %s offset 0,-0.6 textcolor rgb " INK "\n",
         gnuplot_quote(axis_typeset(panel->title)));
    emit(canvas, "set ylabel %s textcolor rgb " INK "\n",
         gnuplot_quote(index % (guint)canvas->columns == 0 ? plot->y.label : ""));
    emit_crossovers(canvas, panel);
    emit_bar_labels(canvas, panel);
    emit_baseline(canvas);
    emit_intervals(canvas, panel);
    LIST_FOR_EACH (const series_t, series, panel->series) {
        pen_t pen = plot->curves != NULL ? PEN_MARKS : PEN_LINES_AND_MARKS;
        if (series_strokes(plot, series)->len > 0) {
            list_add(elements, arena_printf("$curve%u_%u notitle %s", index, series->style,
                                            style_of(plot, series->style, PEN_LINES)));
        }
        /* A stack's lower parts are drawn over its higher ones. */
        g_ptr_array_insert(elements, plot->figure->parts != NULL ? 0 : -1,
                           (void *)arena_printf("$panel%u_%u using ($1+%.6g):2 notitle %s", index,
                                                series->style, bar_offset(plot, series),
                                                style_of(plot, series->style, pen)));
    }
    for (guint i = 0; i < plot->figure->overlays->len; i++) {
        list_add(elements, arena_printf("$overlay%u notitle %s", i,
                                        style_of(plot, plot->legend->len + i, PEN_MARKS)));
    }
    /* One legend serves all panels. */
    GPtrArray *labels = legend_labels(plot);
    for (guint i = 0; index == 0 && canvas->legend_height > 0 && i < labels->len; i++) {
        list_add(elements,
                 arena_printf("keyentry %s title %s", style_of(plot, i, PEN_LINES_AND_MARKS),
                              gnuplot_quote(labels->pdata[i])));
    }
    emit(canvas, "plot %s\nunset label\nunset arrow\n", names_join(elements, ", \\\n     "));
}

static void emit_data(const canvas_t *canvas)
{
    const plot_t *plot = canvas->plot;
    for (guint i = 0; i < plot->panels->len; i++) {
        const panel_t *panel = plot->panels->pdata[i];
        LIST_FOR_EACH (const series_t, series, panel->series) {
            emit_points(canvas, arena_printf("$panel%u_%u", i, series->style), series->points);
            if (series_strokes(plot, series)->len > 0) {
                emit_strokes(canvas, arena_printf("$curve%u_%u", i, series->style),
                             series_strokes(plot, series));
            }
        }
    }
    for (guint i = 0; i < plot->figure->overlays->len; i++) {
        const overlay_t *overlay = plot->figure->overlays->pdata[i];
        emit_points(canvas, arena_printf("$overlay%u", i), overlay->curve->points);
    }
}

static void emit_picture(const canvas_t *canvas)
{
    const plot_t *plot = canvas->plot;
    double width = canvas->width;
    double height = canvas->height;
    emit(canvas, "set multiplot layout %d,%d margins %.4f,%.4f,%.4f,%.4f spacing %.4f,%.4f\n",
         canvas->rows, canvas->columns, canvas->left / width, 1 - RIGHT / width,
         (AXIS_HEIGHT + canvas->legend_height) / height, 1 - canvas->top / height, GAP / width,
         ROW_GAP / height);
    emit(canvas, "%s", gnuplot_format_title(plot->title, canvas->width, canvas->height));
    for (guint i = 0; i < plot->panels->len; i++) {
        emit_panel(canvas, i);
    }
    emit(canvas, "unset multiplot\nunset output\n");
}

bool gnuplot_write(const plot_t *plot, const char *folder, const char *name,
                   const GPtrArray *formats, GError **error)
{
    canvas_t canvas = lay_out(plot);
    canvas.script = gnuplot_start_script(name);
    emit_data(&canvas);
    emit_axes(&canvas);
    emit(&canvas, "set style textbox opaque noborder margins 1,1\n");
    emit(&canvas, "set boxwidth %.4g absolute\n", 0.92 * bar_width(plot));
    emit(&canvas,
         "set key at screen 0.5,%.4f center bottom vertical maxrows %d Left reverse samplen 3 "
         "width 1 textcolor rgb " INK "\n",
         6.0 / canvas.height, canvas.legend_rows);
    LIST_FOR_EACH (const char, format, formats) {
        emit(&canvas, "%s", gnuplot_format_output(name, format, canvas.width, canvas.height));
        emit_picture(&canvas);
    }
    return gnuplot_save_script(canvas.script, folder, name, error);
}
