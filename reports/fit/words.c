#include "reports/fit/words.h"

#include "support/arena.h"

#include <string.h>

/* As shares of a value: a narrower interval is not shown, and a wider one is given by its ends. */
#define EXACT 0.0005
#define NARROW 0.3

/* A term below this share of another is lost in the other's four digits. */
#define UNSEEN 1e-5

static const char *format_number(double number, const char *unit)
{
    return strcmp(unit, METRIC_PERCENT) == 0 ? arena_printf("%.1f%%", round(10 * number) / 10 + 0.0)
                                             : metric_format(&(metric_t){"", number, unit});
}

const char *words_value(const row_t *row, const char *name)
{
    const fit_value_t *value = row_value(row, name);
    return value != NULL ? format_number(value->interval.value, value->unit) : "";
}

const char *words_interval(const row_t *row, const char *name)
{
    const fit_value_t *value = row_value(row, name);
    if (value == NULL || isnan(value->interval.low)) {
        return words_value(row, name);
    }
    interval_t interval = value->interval;
    double share =
        fmax(interval.high - interval.value, interval.value - interval.low) / fabs(interval.value);
    if (share < EXACT) {
        return words_value(row, name);
    }
    return share <= NARROW ? arena_printf("%s \xc2\xb1 %.1f%%", words_value(row, name), 100 * share)
                           : arena_printf("%s [%s, %s]", words_value(row, name),
                                          format_number(interval.low, value->unit),
                                          format_number(interval.high, value->unit));
}

static const char *append_term(const char *sum, double factor, const char *variable)
{
    const char *sign = factor < 0 ? " - " : " + ";
    if (*sum == '\0') {
        sign = factor < 0 ? "-" : "";
    }
    return arena_printf("%s%s%s%s%s", sum, sign, units_format_time(fabs(factor)),
                        *variable != '\0' ? " \xc3\x97 " : "", variable);
}

const char *words_coefficient(const model_t *model, coefficient_t which, guint piece)
{
    if (!model->has[which]) {
        return "";
    }
    double a = model_part(model, which, piece, false).value;
    if (model->piece[piece].growth[which] == GROWTH_CONSTANT) {
        return units_format_time(a);
    }
    double b = model_part(model, which, piece, true).value;
    const char *sum = append_term("", b, growth_text(model->piece[piece].growth[which]));
    sum = fabs(a) > UNSEEN * fabs(b) ? append_term(sum, a, "") : sum;
    bool is_clear = model->piece[piece].rival[which] == model->piece[piece].growth[which];
    return is_clear ? sum : arena_printf("%s (?)", sum);
}

const char *words_line(const model_t *model, guint piece)
{
    const char *sum = append_term("", model_coefficient(model, COEFFICIENT_TS, piece, 1).value, "");
    for (coefficient_t which = COEFFICIENT_TB; which < COEFFICIENT_COUNT; which++) {
        if (model->has[which]) {
            sum = append_term(sum, model_coefficient(model, which, piece, 1).value, "n");
        }
    }
    return sum;
}
