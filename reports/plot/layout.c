#include "reports/plot/layout.h"

#include "reports/plot/crossover.h"
#include "support/arena.h"
#include "support/list.h"

#include <math.h>

/* In pixels, or in steps of a label's height. */
enum {
    LABEL_HEIGHT = 15,
    RING_SIZE = 14,
    MOST_STEPS = 6,
    SAMPLES_A_SEGMENT = 8
};

/* Costs of a place, in pixels of distance from the crossover. */
#define COST_OF_CURVE 12.0
#define COST_OF_CLASH 1e4

/* Points closer than this share of a panel's height look like one. */
#define SAME_HEIGHT 0.01

typedef struct box {
    point_t centre, size;
    double cost; /* of covering it */
} box_t;

static double share_along(const axis_t *axis, double value)
{
    double start = axis_position(axis, axis->least);
    return (axis_position(axis, value) - start) / (axis_position(axis, axis->most) - start);
}

static point_t to_pixels(const plot_t *plot, const point_t *point, point_t size)
{
    return (point_t){size.x * share_along(&plot->x, point->x),
                     size.y * share_along(&plot->y, point->y)};
}

static point_t sample_between(point_t from, point_t to, int sample)
{
    double share = (double)sample / SAMPLES_A_SEGMENT;
    return (point_t){from.x + share * (to.x - from.x), from.y + share * (to.y - from.y)};
}

static void add_curve(GArray *obstacles, const plot_t *plot, const series_t *series, point_t size)
{
    for (guint i = 1; i < series->points->len; i++) {
        point_t from = to_pixels(plot, series->points->pdata[i - 1], size);
        point_t to = to_pixels(plot, series->points->pdata[i], size);
        for (int sample = 0; sample < SAMPLES_A_SEGMENT; sample++) {
            box_t box = {sample_between(from, to, sample), {4, 4}, COST_OF_CURVE};
            g_array_append_val(obstacles, box);
        }
    }
}

static double cost_of(const box_t *label, const GArray *obstacles, point_t size)
{
    bool is_inside = fabs(2 * label->centre.x - size.x) <= size.x - label->size.x &&
                     fabs(2 * label->centre.y - size.y) <= size.y - label->size.y;
    double cost = is_inside ? 0 : COST_OF_CLASH;
    for (guint i = 0; i < obstacles->len; i++) {
        const box_t *box = &g_array_index(obstacles, box_t, i);
        if (2 * fabs(label->centre.x - box->centre.x) < label->size.x + box->size.x &&
            2 * fabs(label->centre.y - box->centre.y) < label->size.y + box->size.y) {
            cost += box->cost;
        }
    }
    return cost;
}

/* A leader that ran under another label would seem to end there. */
static double cost_of_leader(point_t from, point_t to, const GArray *labels, point_t size)
{
    double cost = 0;
    for (int sample = 1; sample < SAMPLES_A_SEGMENT; sample++) {
        cost += cost_of(&(box_t){.centre = sample_between(from, to, sample)}, labels, size);
    }
    return cost / SAMPLES_A_SEGMENT;
}

static box_t place_label(const char *text, point_t ring, const GArray *obstacles,
                         const GArray *labels, point_t size)
{
    box_t label = {
        ring, {LAYOUT_LETTER_WIDTH * (double)g_utf8_strlen(text, -1), LABEL_HEIGHT}, COST_OF_CLASH};
    box_t best = label;
    double least = INFINITY;
    for (int up = MOST_STEPS; up >= -MOST_STEPS; up--) {
        for (int across = -MOST_STEPS; across <= MOST_STEPS; across++) {
            label.centre =
                (point_t){ring.x + across * (LABEL_HEIGHT + 1), ring.y + up * (LABEL_HEIGHT + 1)};
            double cost = LABEL_HEIGHT * hypot(across, up) + cost_of(&label, obstacles, size) +
                          cost_of(&label, labels, size) +
                          cost_of_leader(ring, label.centre, labels, size);
            if (cost < least) {
                least = cost;
                best = label;
            }
        }
    }
    return best;
}

GPtrArray *layout_place_labels(const plot_t *plot, const panel_t *panel, point_t size)
{
    g_autoptr(GArray) obstacles = g_array_new(FALSE, FALSE, sizeof(box_t));
    LIST_FOR_EACH (const series_t, series, panel->series) {
        add_curve(obstacles, plot, series, size);
    }
    LIST_FOR_EACH (const crossover_t, crossover, panel->crossovers) {
        box_t ring = {to_pixels(plot, &crossover->at, size), {RING_SIZE, RING_SIZE}, COST_OF_CLASH};
        g_array_append_val(obstacles, ring);
    }
    g_autoptr(GArray) labels = g_array_new(FALSE, FALSE, sizeof(box_t));
    GPtrArray *places = arena_list();
    LIST_FOR_EACH (const crossover_t, crossover, panel->crossovers) {
        box_t label = place_label(crossover_label(plot, crossover),
                                  to_pixels(plot, &crossover->at, size), obstacles, labels, size);
        g_array_append_val(labels, label);
        list_add(places, ARENA_MAKE(point_t, label.centre.x / size.x, label.centre.y / size.y));
    }
    return places;
}

static bool covers(const plot_t *plot, const series_t *upper, const series_t *lower)
{
    guint hidden = 0;
    LIST_FOR_EACH (const point_t, point, lower->points) {
        const point_t *other = series_find(upper, point->x);
        hidden += other != NULL && fabs(share_along(&plot->y, point->y) -
                                        share_along(&plot->y, other->y)) < SAME_HEIGHT;
    }
    return 4 * hidden >= 3 * lower->points->len;
}

guint layout_count_covers(const plot_t *plot, guint style)
{
    guint most = 0;
    LIST_FOR_EACH (const panel_t, panel, plot->panels) {
        const series_t *lower = NULL;
        guint count = 0;
        LIST_FOR_EACH (const series_t, series, panel->series) {
            count += lower != NULL && covers(plot, series, lower);
            lower = series->style == style ? series : lower;
        }
        most = MAX(most, count);
    }
    return most;
}
