#include "reports/plot/axis.h"

#include "reports/study/statistics.h"
#include "support/arena.h"
#include "support/list.h"
#include "support/pattern.h"

#include <math.h>
#include <string.h>

enum {
    MOST_TICKS = 8,
    LOG_SPAN_OF_SWEEP = 8, /* greatest over least, from which a log scale reads better */
    LOG_SPAN_OF_METRIC = 40
};

#define MARGIN 0.04
#define LABEL_ROOM 0.06

typedef struct span {
    double least, most, least_positive;
} span_t;

const char *axis_typeset(const char *text)
{
    return pattern_replace("(?-i)(?<=\\d |\\()us\\b", text, "\xc2\xb5s");
}

static void add_tick(axis_t *axis, double value, const char *label)
{
    list_add(axis->ticks, ARENA_MAKE(tick_t, value, label));
}

static const char *label_for(const axis_t *axis, double value)
{
    if (axis->dimension == DIMENSION_FACTOR) {
        return arena_printf("\xc3\x97%.4g", value);
    }
    if (axis->dimension == DIMENSION_SIZE && axis->unit == 1) {
        return units_format((quantity_t){value, DIMENSION_SIZE});
    }
    return arena_printf("%.7g", value / axis->unit);
}

/* Leaves each value once, in order. */
static span_t survey(GArray *values)
{
    statistics_keep_distinct(values);
    const double *data = &g_array_index(values, double, 0);
    span_t span = {data[0], data[values->len - 1], INFINITY};
    for (guint i = 0; i < values->len; i++) {
        span.least_positive = data[i] > 0 ? MIN(span.least_positive, data[i]) : span.least_positive;
    }
    return span;
}

static void choose_unit(axis_t *axis, const char *name, double typical)
{
    const char *unit = units_fitting((quantity_t){typical, axis->dimension}, &axis->unit);
    axis->label = *unit != '\0' ? axis_typeset(arena_printf("%s (%s)", name, unit)) : name;
}

static double linear_step(const axis_t *axis, double width)
{
    double rough = width / axis->unit / (MOST_TICKS - 2);
    double decade = pow(10, floor(log10(rough)));
    double multiple = 1;
    while (multiple < 10 && rough > multiple * decade) {
        multiple *= multiple == 2 ? 2.5 : 2; /* 1, 2, 5, 10 */
    }
    return multiple * decade * axis->unit;
}

static void add_linear_ticks(axis_t *axis, double step)
{
    for (long i = lround(ceil(axis->least / step - 1e-9)); (double)i <= axis->most / step + 1e-9;
         i++) {
        add_tick(axis, (double)i * step, label_for(axis, (double)i * step));
    }
}

/* Labels decades, or 1, 2 and 5, or every digit, as the range leaves room. */
static void add_decimal_ticks(axis_t *axis)
{
    double decades = log10(axis->most / axis->least);
    int stride = (int)ceil(decades / MOST_TICKS);
    for (int power = (int)floor(log10(axis->least / axis->unit));
         pow(10, power) * axis->unit <= axis->most; power++) {
        for (int digit = 1; digit <= (stride > 1 ? 1 : 9); digit++) {
            double value = digit * pow(10, power) * axis->unit;
            bool has_label = (digit == 1 && power % stride == 0) || decades < 0.8 ||
                             (decades < 2.5 && (digit == 2 || digit == 5));
            if (value >= axis->least && value <= axis->most) {
                add_tick(axis, value, has_label ? label_for(axis, value) : "");
            }
        }
    }
}

static void add_binary_ticks(axis_t *axis, span_t span)
{
    int first = (int)ceil(log2(span.least_positive));
    int last = (int)floor(log2(span.most));
    int stride = 1 + (last - first) / MOST_TICKS;
    for (int power = first; power <= last; power++) {
        double value = ldexp(1, power);
        add_tick(axis, value, (power - first) % stride == 0 ? label_for(axis, value) : "");
    }
}

static void set_log_range(axis_t *axis, double least, double most)
{
    double margin = MAX(pow(most / least, MARGIN), 1.1);
    axis->is_log = true;
    axis->least = least / margin;
    axis->most = most * margin;
}

axis_t axis_for_categories(const char *name, const GPtrArray *categories)
{
    axis_t axis = {.label = name,
                   .unit = 1,
                   .least = -0.6,
                   .most = categories->len - 0.4,
                   .ticks = arena_list()};
    for (guint i = 0; i < categories->len; i++) {
        add_tick(&axis, i, axis_typeset(categories->pdata[i]));
    }
    return axis;
}

static bool grows_geometrically(const GArray *values, span_t span)
{
    double middle = g_array_index(values, double, values->len / 2);
    return values->len > 2 && span.most >= 4 * span.least_positive &&
           (span.most >= LOG_SPAN_OF_SWEEP * span.least_positive || values->len == 3) &&
           middle <= 0.5 * span.most && (span.least > 0 || middle < 0.3 * span.most);
}

/* Ticks at the values themselves are the plainest, if their labels keep apart. */
static bool add_ticks_at_values(axis_t *axis, const GArray *values)
{
    const double *data = &g_array_index(values, double, 0);
    double width = axis_position(axis, axis->most) - axis_position(axis, axis->least);
    for (guint i = 1; i < values->len; i++) {
        if (axis_position(axis, data[i]) - axis_position(axis, data[i - 1]) < width / 10) {
            return false;
        }
    }
    for (guint i = 0; i < values->len; i++) {
        add_tick(axis, axis_place(axis, data[i]), label_for(axis, data[i]));
    }
    return true;
}

axis_t axis_for_sweep(const char *name, dimension_t dimension, GArray *values, scale_t scale)
{
    span_t span = survey(values);
    axis_t axis = {.label = name, .dimension = dimension, .unit = 1, .ticks = arena_list()};
    bool wants_log =
        scale == SCALE_AUTOMATIC ? grows_geometrically(values, span) : scale == SCALE_LOG;
    if (wants_log && span.least >= 0 && span.most > 0) {
        /* Zero stands a clear step to the left, where gnuplot would drop it. */
        axis.zero_at = span.least_positive / MAX(2, pow(span.most / span.least_positive, 0.13));
        set_log_range(&axis, span.least == 0 ? axis.zero_at : span.least, span.most);
    } else {
        double margin = span.most > span.least ? MARGIN * (span.most - span.least)
                                               : MAX(fabs(span.most) / 2, 1e-12);
        axis.least = span.least - margin;
        axis.most = span.most + margin;
    }
    if (dimension != DIMENSION_SIZE || !axis.is_log) {
        choose_unit(&axis, name, axis.is_log ? span.least_positive : span.most);
    }
    if (add_ticks_at_values(&axis, values)) {
        return axis;
    }
    if (!axis.is_log) {
        add_linear_ticks(&axis, linear_step(&axis, axis.most - axis.least));
        return axis;
    }
    if (span.least == 0) {
        add_tick(&axis, axis.zero_at, "0");
    }
    if (dimension == DIMENSION_SIZE || dimension == DIMENSION_NONE ||
        dimension == DIMENSION_FACTOR) {
        add_binary_ticks(&axis, span);
    } else {
        add_decimal_ticks(&axis);
    }
    return axis;
}

axis_t axis_for_metric(const char *name, const char *unit, GArray *values, scale_t scale)
{
    span_t span = survey(values);
    axis_t axis = {.dimension = units_dimension_of_base(unit), .ticks = arena_list()};
    bool is_percentage = strcmp(unit, METRIC_PERCENT) == 0;
    /* A rate or a percentage is read for its plateau, which a log scale flattens. */
    bool wants_log = scale == SCALE_AUTOMATIC
                         ? span.most > LOG_SPAN_OF_METRIC * span.least &&
                               axis.dimension != DIMENSION_BANDWIDTH && !is_percentage
                         : scale == SCALE_LOG;
    bool is_log = wants_log && span.least > 0;
    choose_unit(&axis, name, is_log ? sqrt(span.least * span.most) : MAX(span.most, -span.least));
    if (axis.dimension == DIMENSION_NONE && *unit != '\0') {
        axis.label = arena_printf("%s (%s)", name, unit);
    }
    if (is_log) {
        set_log_range(&axis, span.least, MAX(span.most, 2 * span.least));
        add_decimal_ticks(&axis);
        return axis;
    }
    /* From zero, so that heights can be compared; with room at the ends for labels. */
    double room = LABEL_ROOM * (MAX(0, span.most) - MIN(0, span.least));
    double least = span.least < 0 ? span.least - 2 * room : 0;
    double most = room > 0 ? MAX(0, span.most) + room : axis.unit;
    double step = linear_step(&axis, most - least);
    axis.least = least;
    axis.most = span.most > 0 || room == 0 ? ceil(most / step) * step : most;
    if (is_percentage && span.most <= 100 + 1e-9) {
        axis.most = MIN(axis.most, 100 + room);
    }
    add_linear_ticks(&axis, step);
    return axis;
}

double axis_place(const axis_t *axis, double value)
{
    return axis->is_log && value == 0 ? axis->zero_at : value;
}

double axis_position(const axis_t *axis, double value)
{
    return axis->is_log ? log(axis_place(axis, value)) : value;
}

double axis_between(const axis_t *axis, double from, double to, double share)
{
    double position = (1 - share) * axis_position(axis, from) + share * axis_position(axis, to);
    return axis->is_log ? exp(position) : position;
}
