#include "reports/fit/model.h"

const char *const model_kind_names[] = {"hockney", "piecewise", "collective", "barrier", NULL};
const char *const coefficient_names[] = {"ts", "tb", "tc", NULL};

bool model_kind_has_size(model_kind_t kind)
{
    return kind != MODEL_BARRIER;
}

bool model_kind_has_ranks(model_kind_t kind)
{
    return kind == MODEL_COLLECTIVE || kind == MODEL_BARRIER;
}

bool model_kind_has_pieces(model_kind_t kind)
{
    return kind == MODEL_PIECEWISE || kind == MODEL_COLLECTIVE;
}

/* A size between two pieces gets the upper. */
static guint piece_of(const model_t *model, double size)
{
    guint piece = 0;
    while (piece + 1 < model->pieces && size > model->piece[piece].sizes.most) {
        piece++;
    }
    return piece;
}

bool model_is_at_switch(const model_t *model, double size)
{
    guint piece = piece_of(model, size);
    return piece > 0 && size < model->piece[piece].sizes.least;
}

static guint width_of(const model_t *model, coefficient_t which, guint piece)
{
    if (!model->has[which]) {
        return 0;
    }
    return model->piece[piece].growth[which] == GROWTH_CONSTANT ? 1 : 2;
}

guint model_count_terms(const model_t *model, guint pieces)
{
    guint count = 0;
    for (guint piece = 0; piece < pieces; piece++) {
        count += width_of(model, COEFFICIENT_TS, piece) + width_of(model, COEFFICIENT_TB, piece);
    }
    return count;
}

/* Terms go piece by piece, ts before tb, and a before b. */
static terms_t weigh_parts(const model_t *model, coefficient_t which, guint piece, double of_a,
                           double of_b)
{
    guint first = which == COEFFICIENT_TC ? 0 : model_count_terms(model, piece);
    first += which == COEFFICIENT_TB ? width_of(model, COEFFICIENT_TS, piece) : 0;
    terms_t terms = {0};
    for (guint i = 0; i < width_of(model, which, piece); i++) {
        terms.of[first + i] = i == 0 ? of_a : of_b;
    }
    return terms;
}

terms_t model_terms(const model_t *model, coefficient_t which, guint piece, double ranks)
{
    return weigh_parts(model, which, piece, 1, growth_at(model->piece[piece].growth[which], ranks));
}

static terms_t line_terms(const model_t *model, guint piece, double size, double ranks)
{
    terms_t terms = model_terms(model, COEFFICIENT_TS, piece, ranks);
    terms_add(&terms, size, model_terms(model, COEFFICIENT_TB, piece, ranks));
    return terms;
}

terms_t model_transfer_terms(const model_t *model, double size, double ranks)
{
    return line_terms(model, piece_of(model, size), size, ranks);
}

static interval_t value_of(const model_t *model, coefficient_t which, terms_t terms)
{
    const regression_t *regression =
        which == COEFFICIENT_TC ? &model->arithmetic : &model->transfer;
    return model->has[which] ? regression_value(regression, &terms) : INTERVAL_NONE;
}

interval_t model_part(const model_t *model, coefficient_t which, guint piece, bool wants_b)
{
    return value_of(model, which, weigh_parts(model, which, piece, !wants_b, wants_b));
}

interval_t model_coefficient(const model_t *model, coefficient_t which, guint piece, double ranks)
{
    return value_of(model, which, model_terms(model, which, piece, ranks));
}

guint model_telling_piece(const model_t *model, coefficient_t which)
{
    return which == COEFFICIENT_TB ? model->pieces - 1 : 0;
}

interval_t model_tb_over_tc(const model_t *model, double ranks)
{
    guint piece = piece_of(model, model->paired_size);
    return interval_divide(model_coefficient(model, COEFFICIENT_TB, piece, ranks),
                           model_coefficient(model, COEFFICIENT_TC, piece, ranks));
}

static interval_t line_at(const model_t *model, guint piece, double size, double ranks)
{
    terms_t terms = line_terms(model, piece, size, ranks);
    return regression_value(&model->transfer, &terms);
}

/* The measured sizes either side of the switch to that piece. */
static range_t gap_below(const model_t *model, guint piece)
{
    return (range_t){model->piece[piece - 1].sizes.most, model->piece[piece].sizes.least};
}

/* Where the time that is interpolated across the switch falls to 2 tb_last n. */
static interval_t half_peak_at_switch(const model_t *model, guint upper, double ranks)
{
    range_t gap = gap_below(model, upper);
    double tb = model_coefficient(model, COEFFICIENT_TB, model->pieces - 1, ranks).value;
    double before = line_at(model, upper - 1, gap.least, ranks).value - 2 * tb * gap.least;
    double after = line_at(model, upper, gap.most, ranks).value - 2 * tb * gap.most;
    double share = before > 0 ? before / (before - after) : 0;
    return (interval_t){gap.least + share * (gap.most - gap.least), gap.least, gap.most};
}

/* In a piece, n / (ts + tb n) = 1 / (2 tb_last) at n = ts / (2 tb_last - tb). */
interval_t model_half_peak(const model_t *model, double ranks)
{
    guint last = model->pieces - 1;
    for (guint piece = 0; model->has[COEFFICIENT_TB] && piece <= last; piece++) {
        terms_t start_up = model_terms(model, COEFFICIENT_TS, piece, ranks);
        terms_t slope = {0};
        terms_add(&slope, 2, model_terms(model, COEFFICIENT_TB, last, ranks));
        terms_add(&slope, -1, model_terms(model, COEFFICIENT_TB, piece, ranks));
        interval_t size = regression_ratio(&model->transfer, &start_up, &slope);
        if (piece > 0 && size.value < model->piece[piece].sizes.least) {
            return half_peak_at_switch(model, piece, ranks);
        }
        if (piece == last || size.value <= model->piece[piece].sizes.most) {
            return size.low > 0 ? size : INTERVAL_NONE;
        }
    }
    return INTERVAL_NONE;
}

static interval_t transfer_time(const model_t *model, double size, double ranks)
{
    guint upper = piece_of(model, size);
    interval_t above = line_at(model, upper, size, ranks);
    if (!model_is_at_switch(model, size)) {
        return above;
    }
    range_t gap = gap_below(model, upper);
    double from = line_at(model, upper - 1, gap.least, ranks).value;
    double to = line_at(model, upper, gap.most, ranks).value;
    double time = from + (to - from) * (size - gap.least) / (gap.most - gap.least);
    double margin =
        fmax(fabs(above.value - time), fabs(line_at(model, upper - 1, size, ranks).value - time));
    return (interval_t){time, time - margin, time + margin};
}

interval_t model_predict(const model_t *model, sample_t sample)
{
    interval_t time = transfer_time(model, sample.size, sample.ranks);
    double margin = time.high - time.value;
    if (model->has[COEFFICIENT_TC] && !sample.is_no_op) {
        interval_t tc = model_coefficient(model, COEFFICIENT_TC, 0, sample.ranks);
        time.value += tc.value * sample.size;
        margin = hypot(margin, (tc.high - tc.value) * sample.size);
    }
    margin = hypot(margin, model->transfer.reach * sqrt(model->transfer.variance) * time.value);
    return (interval_t){time.value, time.value - margin, time.value + margin};
}

double model_residual(const model_t *model, sample_t sample)
{
    double residual = model_predict(model, sample).value / sample.time - 1;
    return fabs(residual) < MODEL_ROUNDING ? 0 : residual;
}
