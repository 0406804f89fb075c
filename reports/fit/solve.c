/* tc comes first, from pairs of runs with and without arithmetic, in which all else cancels. It is
 * small beside tb, and would otherwise be lost in tb's misfit. What is left is cut into 1, 2, ...
 * pieces, each piece chooses how its ts and tb grow, and the cut with the best score wins. */
#include "reports/fit/solve.h"

#include "config/params/units.h"
#include "reports/fit/pieces.h"
#include "reports/study/statistics.h"
#include "support/arena.h"
#include "support/list.h"

/* A difference in score below which the evidence for one form over another is too slight. */
#define CLEAR_MARGIN 2.0

/* Scores closer than this differ only by rounding. */
#define SAME_SCORE 1e-6

/* A rise over all the sizes, as a share of the start-up time, that a reader would not call flat. */
#define CLEAR_RISE 0.1

/* The best forms for a piece so far, and the best score that each form of each has had. */
typedef struct contest {
    model_t best;
    double score;
    double scores[COEFFICIENT_COUNT][GROWTH_COUNT];
} contest_t;

static const sample_t *sample_at(const GArray *samples, guint i)
{
    return &g_array_index(samples, sample_t, i);
}

/* The sizes or the rank counts of some samples, each once and rising. The caller frees it. */
static GArray *samples_distinct(const GArray *samples, bool wants_ranks)
{
    GArray *values = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 0; i < samples->len; i++) {
        const sample_t *sample = sample_at(samples, i);
        g_array_append_vals(values, wants_ranks ? &sample->ranks : &sample->size, 1);
    }
    statistics_keep_distinct(values);
    return values;
}

static range_t range_of(const GArray *samples, bool wants_ranks)
{
    g_autoptr(GArray) values = samples_distinct(samples, wants_ranks);
    return (range_t){g_array_index(values, double, 0),
                     g_array_index(values, double, values->len - 1)};
}

const char *solve_why_too_few(const GArray *samples, method_t method)
{
    g_autoptr(GArray) sizes = samples_distinct(samples, false);
    g_autoptr(GArray) ranks = samples_distinct(samples, true);
    guint needed = MODEL_LEAST_VALUES * MAX(1, method.pieces);
    if (model_kind_has_size(method.kind) && sizes->len < needed) {
        return arena_printf("it needs at least %u sizes%s, and has %u", needed,
                            method.pieces > 1 ? " for that many pieces" : "", sizes->len);
    }
    if (model_kind_has_ranks(method.kind) && ranks->len < MODEL_LEAST_VALUES) {
        return arena_printf(
            "it needs at least %d numbers of ranks to tell how it grows, and has %u",
            MODEL_LEAST_VALUES, ranks->len);
    }
    return NULL;
}

static contest_t contest_start(void)
{
    contest_t contest = {.score = INFINITY};
    for (coefficient_t which = 0; which < COEFFICIENT_COUNT; which++) {
        for (growth_t growth = 0; growth < GROWTH_COUNT; growth++) {
            contest.scores[which][growth] = INFINITY;
        }
    }
    return contest;
}

static void contest_enter(contest_t *contest, const model_t *model, double score)
{
    for (coefficient_t which = 0; which < COEFFICIENT_COUNT; which++) {
        double *best = &contest->scores[which][model->piece[0].growth[which]];
        *best = fmin(*best, score);
    }
    if (score < contest->score - SAME_SCORE) {
        contest->best = *model;
        contest->score = score;
    }
}

/* A constant has no rival: every other form can imitate it. */
static growth_t contest_rival(const contest_t *contest, coefficient_t which)
{
    growth_t chosen = contest->best.piece[0].growth[which];
    growth_t rival = chosen;
    double least = contest->score + CLEAR_MARGIN;
    for (growth_t other = 0; chosen != GROWTH_CONSTANT && other < GROWTH_COUNT; other++) {
        if (growth_family(other) != growth_family(chosen) &&
            contest->scores[which][other] < least) {
            rival = other;
            least = contest->scores[which][other];
        }
    }
    return rival;
}

static growth_t forms_to_try(bool may_grow)
{
    return may_grow ? GROWTH_COUNT : GROWTH_CONSTANT + 1;
}

/* The mean time of the no-op samples at that size and number of ranks; NaN if there is none. */
static double no_op_time(const GArray *samples, const sample_t *like)
{
    double sum = 0;
    guint count = 0;
    for (guint i = 0; i < samples->len; i++) {
        const sample_t *other = sample_at(samples, i);
        if (other->is_no_op && other->size == like->size && other->ranks == like->ranks) {
            sum += other->time;
            count++;
        }
    }
    return count > 0 ? sum / count : NAN;
}

static void try_arithmetic(contest_t *contest, const GArray *samples, method_t method,
                           model_t model)
{
    g_autoptr(GArray) pairs = g_array_new(FALSE, FALSE, sizeof(observation_t));
    double shares = 0;
    for (guint i = 0; i < samples->len; i++) {
        const sample_t *sample = sample_at(samples, i);
        double extra = sample->is_no_op ? NAN : sample->time - no_op_time(samples, sample);
        if (!isnan(extra)) {
            observation_t pair = {.value = extra, .scale = sample->time};
            terms_add(&pair.terms, sample->size,
                      model_terms(&model, COEFFICIENT_TC, 0, sample->ranks));
            g_array_append_val(pairs, pair);
            shares += pow(extra / sample->time, 2);
        }
    }
    guint terms = model.piece[0].growth[COEFFICIENT_TC] == GROWTH_CONSTANT ? 1 : 2;
    if (regression_solve(pairs, terms, method.confidence, &model.arithmetic)) {
        /* The errors are relative to whole times, of which tc is a small share. */
        double resolution = fmax(method.resolution * sqrt(shares / pairs->len), MODEL_ROUNDING);
        contest_enter(contest, &model, regression_score(&model.arithmetic, resolution));
    }
}

static const char *solve_arithmetic(const GArray *samples, method_t method, model_t *model)
{
    g_autoptr(GArray) paired = g_array_new(FALSE, FALSE, sizeof(sample_t));
    for (guint i = 0; i < samples->len; i++) {
        const sample_t *sample = sample_at(samples, i);
        if (!sample->is_no_op && sample->size > 0 && !isnan(no_op_time(samples, sample))) {
            g_array_append_vals(paired, sample, 1);
            model->paired_size = fmax(model->paired_size, sample->size);
        }
    }
    bool may_grow = model_kind_has_ranks(method.kind);
    g_autoptr(GArray) values = samples_distinct(paired, may_grow);
    contest_t contest = contest_start();
    for (growth_t form = 0; values->len >= MODEL_LEAST_VALUES && form < forms_to_try(may_grow);
         form++) {
        model->piece[0].growth[COEFFICIENT_TC] = form;
        try_arithmetic(&contest, samples, method, *model);
    }
    if (isinf(contest.score)) {
        return arena_printf("tc needs runs with and without arithmetic, and otherwise alike, at %d "
                            "%s, and has them at %u",
                            MODEL_LEAST_VALUES, may_grow ? "numbers of ranks" : "sizes",
                            values->len);
    }
    *model = contest.best;
    model->piece[0].rival[COEFFICIENT_TC] = contest_rival(&contest, COEFFICIENT_TC);
    return NULL;
}

static int compare_sizes(const void *a, const void *b)
{
    return compare_numbers(((const sample_t *)a)->size, ((const sample_t *)b)->size);
}

/* By rising size. A run that is paired with a no-op run is left out, since it gave tc. */
static GArray *without_arithmetic(const GArray *samples, const model_t *model)
{
    GArray *moves = g_array_new(FALSE, FALSE, sizeof(sample_t));
    for (guint i = 0; i < samples->len; i++) {
        sample_t sample = *sample_at(samples, i);
        if (model->has[COEFFICIENT_TC] && !sample.is_no_op) {
            if (!isnan(no_op_time(samples, &sample))) {
                continue;
            }
            sample.time -=
                sample.size * model_coefficient(model, COEFFICIENT_TC, 0, sample.ranks).value;
        }
        g_array_append_val(moves, sample);
    }
    g_array_sort(moves, compare_sizes);
    return moves;
}

/* Its score; infinite if the samples do not determine it. */
static double regress(const GArray *moves, method_t method, model_t *model)
{
    g_autoptr(GArray) observations = g_array_new(FALSE, FALSE, sizeof(observation_t));
    for (guint i = 0; i < moves->len; i++) {
        const sample_t *move = sample_at(moves, i);
        observation_t observation = {model_transfer_terms(model, move->size, move->ranks),
                                     move->time, move->time};
        g_array_append_val(observations, observation);
    }
    return regression_solve(observations, model_count_terms(model, model->pieces),
                            method.confidence, &model->transfer)
               ? regression_score(&model->transfer, method.resolution)
               : INFINITY;
}

/* Fits the piece's samples alone with every pair of forms. False if one of a family cannot be
 * fitted, since that has not been ruled out. */
static bool choose_growth(const GArray *moves, method_t method, model_t alone, piece_t *piece)
{
    g_autoptr(GArray) own = g_array_new(FALSE, FALSE, sizeof(sample_t));
    for (guint i = 0; i < moves->len; i++) {
        const sample_t *move = sample_at(moves, i);
        if (move->size >= piece->sizes.least && move->size <= piece->sizes.most) {
            g_array_append_vals(own, move, 1);
        }
    }
    g_autoptr(GArray) ranks = samples_distinct(own, true);
    contest_t contest = contest_start();
    alone.pieces = 1;
    for (growth_t ts = 0; ts < GROWTH_COUNT; ts++) {
        for (growth_t tb = 0; tb < forms_to_try(alone.has[COEFFICIENT_TB]); tb++) {
            alone.piece[0].growth[COEFFICIENT_TS] = ts;
            alone.piece[0].growth[COEFFICIENT_TB] = tb;
            double score = regress(own, method, &alone);
            if (isinf(score) && ts != GROWTH_CEIL_LOG && tb != GROWTH_CEIL_LOG) {
                return false;
            }
            contest_enter(&contest, &alone, score);
        }
    }
    for (coefficient_t which = 0; which < COEFFICIENT_TC; which++) {
        piece->growth[which] = contest.best.piece[0].growth[which];
        piece->rival[which] = contest_rival(&contest, which);
    }
    return ranks->len >= MODEL_LEAST_VALUES;
}

/* The score of the best model with `model->pieces` pieces; infinite if there is none. */
static double solve_pieces(const GArray *moves, method_t method, model_t *model)
{
    range_t sizes[MODEL_MOST_PIECES] = {model->piece[0].sizes};
    if (model->pieces > 1 && !pieces_cut(moves, model->pieces, sizes)) {
        return INFINITY;
    }
    for (guint i = 0; i < model->pieces; i++) {
        model->piece[i] = model->piece[0]; /* for its tc */
        model->piece[i].sizes = sizes[i];
        if (model_kind_has_ranks(model->kind) &&
            !choose_growth(moves, method, *model, &model->piece[i])) {
            return INFINITY;
        }
    }
    /* A switch's place is searched for, so it counts as two more coefficients. */
    return regress(moves, method, model) + 2 * (model->pieces - 1) * log(moves->len);
}

static const char *solve_transfer(const GArray *samples, method_t method, model_t *model)
{
    g_autoptr(GArray) moves = without_arithmetic(samples, model);
    guint most = method.pieces > 0 ? method.pieces : MODEL_MOST_PIECES;
    if (!model_kind_has_pieces(model->kind)) {
        most = 1;
    }
    const model_t start = *model;
    double least = INFINITY;
    for (guint pieces = CLAMP(method.pieces, 1, most); pieces <= most; pieces++) {
        model_t candidate = start;
        candidate.pieces = pieces;
        double score = solve_pieces(moves, method, &candidate);
        if (score < least) {
            *model = candidate;
            least = score;
        }
    }
    return isinf(least) ? "its runs do not determine its coefficients; measure every size at every "
                          "number of ranks, and spread the sizes"
                        : NULL;
}

static void measure_errors(const GArray *samples, model_t *model)
{
    double squares = 0;
    for (guint i = 0; i < samples->len; i++) {
        double residual = model_residual(model, *sample_at(samples, i));
        squares += residual * residual;
        model->worst_error = fmax(model->worst_error, fabs(residual));
    }
    model->rms_error = sqrt(squares / samples->len);
}

/* A fit that succeeds can still mean nothing. */
static const char *why_meaningless(const GArray *samples, method_t method, const model_t *model)
{
    bool is_line = model->kind == MODEL_HOCKNEY;
    if (!(model->rms_error <= method.max_error)) {
        return arena_printf(
            "it misses the runs by %.1f%% (root mean square), and max_error is %g%%; %s",
            100 * model->rms_error, 100 * method.max_error,
            is_line ? "try model: piecewise"
                    : "add sizes, so that it can be cut into pieces, or narrow them with 'where'");
    }
    double size = model->piece[model->pieces - 1].sizes.most;
    bool grows = !model->has[COEFFICIENT_TB];
    bool may_grow = false;
    for (guint i = 0; i < samples->len; i++) {
        const sample_t *sample = sample_at(samples, i);
        interval_t ts = model_coefficient(model, COEFFICIENT_TS, 0, sample->ranks);
        interval_t tb = model_coefficient(model, COEFFICIENT_TB, model->pieces - 1, sample->ranks);
        double rounding = MODEL_ROUNDING * sample->time;
        if (ts.high < -rounding) {
            return arena_printf("its start-up time would be negative (%s); add smaller sizes",
                                units_format_time(ts.value));
        }
        if (tb.high * size < -rounding) {
            return "the time falls as the size grows; is 'size' the right column?";
        }
        grows = grows || tb.low * size > rounding;
        may_grow = may_grow || tb.value * size > CLEAR_RISE * ts.value;
    }
    if (grows) {
        return NULL;
    }
    return may_grow ? "the time grows with the size, but its few runs lie too far from a line to "
                      "tell how fast; add sizes, with 3 on each side of any switch"
                    : "the time does not measurably grow with the size; add larger sizes";
}

static bool has_both_operators(const GArray *samples)
{
    guint no_ops = 0;
    for (guint i = 0; i < samples->len; i++) {
        no_ops += sample_at(samples, i)->is_no_op;
    }
    return no_ops > 0 && no_ops < samples->len;
}

const char *solve_model(const GArray *samples, method_t method, model_t *model)
{
    const char *refusal = solve_why_too_few(samples, method);
    if (refusal != NULL) {
        return refusal;
    }
    bool has_size = model_kind_has_size(method.kind);
    model_t solved = {.kind = method.kind,
                      .pieces = 1,
                      .piece = {{.sizes = range_of(samples, false)}},
                      .ranks = range_of(samples, true),
                      .has = {true, has_size, has_size && has_both_operators(samples)}};
    refusal = solved.has[COEFFICIENT_TC] ? solve_arithmetic(samples, method, &solved) : NULL;
    refusal = refusal != NULL ? refusal : solve_transfer(samples, method, &solved);
    if (refusal != NULL) {
        return refusal;
    }
    measure_errors(samples, &solved);
    refusal = why_meaningless(samples, method, &solved);
    if (refusal == NULL) {
        *model = solved;
    }
    return refusal;
}
