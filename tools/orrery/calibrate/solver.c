/* Levenberg-Marquardt on the logarithms of the unknowns, inside a search over the protocol
 * switches.
 *
 * A row's residual is its relative error under the pseudo-Huber loss, which grows only linearly, so
 * a stray row cannot pull the fit far. Each unknown is also drawn to its start, the more so the
 * noisier the data: noise must not decide what the data leave open. */
#include "tools/orrery/calibrate/unknowns.h"

#include "reports/study/statistics.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_linalg.h>
#include <gsl/gsl_multifit_nlinear.h>
#include <math.h>
#include <string.h>

#define LINEAR_BEYOND 0.015
#define LEAST_PRIOR_WEIGHT 0.001
#define MOST_PRIOR_WEIGHT 0.06
#define LEAST_NOISE 0.01
#define WIDEST_LOG 20.0

enum {
    MOST_STEPS = 60,
    MOST_CANDIDATES = 20, /* in a first pass over a switch */
    STARTS = 3,
    ROUNDS = 3
};

typedef struct attempt {
    params_t params;
    double logs[MOST_UNKNOWNS];
    double cost;
} attempt_t;

typedef struct problem {
    const calibration_t *calibration;
    attempt_t *attempt;
} problem_t;

static void apply_logs(const calibration_t *calibration, attempt_t *attempt)
{
    for (int pass = 0; pass < 2; pass++) {
        for (int i = 0; i < calibration->unknown_count; i++) {
            const unknown_t *unknown = &calibration->unknowns[i];
            double factor = exp(CLAMP(attempt->logs[i], -WIDEST_LOG, WIDEST_LOG));
            for (int k = 0; k < unknown->count && unknown->has_evidence; k++) {
                double *value = &attempt->params.values[unknown->params[k]];
                *value =
                    pass == 0 ? calibration->start.values[unknown->params[k]] : *value * factor;
            }
        }
    }
}

static double error_at(const calibration_t *calibration, const attempt_t *attempt, guint row)
{
    const sample_t *sample = &g_array_index(calibration->samples, sample_t, row);
    double error =
        log(sample->correction * estimate_sample(&attempt->params, calibration->hops, sample) /
            sample->measured);
    for (int i = 0; i < calibration->unknown_count; i++) {
        error += sample->tilts[i] * (attempt->logs[i] - calibration->logs[i]);
    }
    return error;
}

static int find_residuals(const gsl_vector *logs, void *data, gsl_vector *residuals)
{
    const problem_t *problem = data;
    const calibration_t *calibration = problem->calibration;
    guint rows = calibration->samples->len;
    for (size_t i = 0; i < logs->size; i++) {
        problem->attempt->logs[i] = gsl_vector_get(logs, i);
        gsl_vector_set(residuals, rows + i,
                       calibration->prior_weight * calibration->unknowns[i].stiffness *
                           gsl_vector_get(logs, i));
    }
    apply_logs(calibration, problem->attempt);
    for (guint row = 0; row < rows; row++) {
        double error = error_at(calibration, problem->attempt, row);
        gsl_vector_set(residuals, row, error * sqrt(2 / (1 + hypot(1, error / LINEAR_BEYOND))));
    }
    return GSL_SUCCESS;
}

/* A switch too is drawn to its start, which decides between sizes that suit the data alike. */
static double cost_of_switches(const calibration_t *calibration, const params_t *params)
{
    double cost = 0;
    for (int i = 0; i < calibration->switch_count; i++) {
        param_id_t id = calibration->switches[i].id;
        cost += pow(0.2 * calibration->prior_weight *
                        log(params->values[id] / calibration->start.values[id]),
                    2);
    }
    return cost;
}

static void descend(const calibration_t *calibration, attempt_t *attempt)
{
    size_t unknowns = (size_t)calibration->unknown_count;
    problem_t problem = {calibration, attempt};
    gsl_multifit_nlinear_fdf function = {.f = find_residuals,
                                         .n = calibration->samples->len + unknowns,
                                         .p = unknowns,
                                         .params = &problem};
    gsl_multifit_nlinear_parameters tuning = gsl_multifit_nlinear_default_parameters();
    tuning.scale = gsl_multifit_nlinear_scale_levenberg;
    tuning.solver = gsl_multifit_nlinear_solver_mcholesky;
    gsl_multifit_nlinear_workspace *work =
        gsl_multifit_nlinear_alloc(gsl_multifit_nlinear_trust, &tuning, function.n, function.p);
    double start[MOST_UNKNOWNS];
    for (size_t i = 0; i < unknowns; i++) {
        /* GSL's finite differences are relative, and would be lost near zero. */
        start[i] = fabs(attempt->logs[i]) < 1e-3 ? 0 : attempt->logs[i];
    }
    gsl_vector_view view = gsl_vector_view_array(start, unknowns);
    int reason = 0;
    gsl_multifit_nlinear_init(&view.vector, &function, work);
    gsl_multifit_nlinear_driver(MOST_STEPS, 1e-4, 1e-8, 0, NULL, NULL, &reason, work);
    find_residuals(work->x, &problem, work->f);
    gsl_blas_ddot(work->f, work->f, &attempt->cost);
    attempt->cost += cost_of_switches(calibration, &attempt->params);
    gsl_multifit_nlinear_free(work);
}

/* From the best so far, from the start, and from somewhere near it: a limit that does not bind
 * gives no slope to follow. */
static double try_size(const calibration_t *calibration, param_id_t id, double size,
                       attempt_t *best)
{
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)size + calibration->searches);
    attempt_t from = *best;
    double least = INFINITY;
    from.params.values[id] = size;
    for (int start = 0; start < STARTS; start++) {
        attempt_t attempt = from;
        for (int i = 0; start > 0 && i < calibration->unknown_count; i++) {
            attempt.logs[i] = start == 1 ? 0 : g_rand_double_range(random, -1, 1);
        }
        descend(calibration, &attempt);
        least = MIN(least, attempt.cost);
        *best = attempt.cost < best->cost ? attempt : *best;
    }
    return least;
}

static void search_switch(const calibration_t *calibration, protocol_switch_t *limit,
                          attempt_t *best)
{
    int count = (int)limit->candidates->len;
    const double *sizes = &g_array_index(limit->candidates, double, 0);
    g_autofree double *costs = g_new(double, (size_t)count);
    int stride = (count + MOST_CANDIDATES - 1) / MOST_CANDIDATES;
    int chosen = 0;
    for (int i = 0; i < count; i++) {
        costs[i] = i % stride == 0 ? try_size(calibration, limit->id, sizes[i], best) : INFINITY;
    }
    while (sizes[chosen] != best->params.values[limit->id]) {
        chosen++;
    }
    for (int i = MAX(0, chosen - stride); i <= MIN(count - 1, chosen + stride); i++) {
        costs[i] = isinf(costs[i]) ? try_size(calibration, limit->id, sizes[i], best) : costs[i];
    }
    limit->least = limit->most = best->params.values[limit->id];
    for (int i = 0; i < count; i++) {
        if (costs[i] <= 1.05 * best->cost + pow(LEAST_NOISE, 2)) {
            limit->least = MIN(limit->least, sizes[i]);
            limit->most = MAX(limit->most, sizes[i]);
        }
    }
}

static double median_error(const calibration_t *calibration, const attempt_t *attempt)
{
    g_autofree double *errors = g_new(double, calibration->samples->len);
    for (guint row = 0; row < calibration->samples->len; row++) {
        errors[row] = fabs(error_at(calibration, attempt, row));
    }
    return statistics_median(errors, calibration->samples->len);
}

/* From the data alone. The small ridge stands for knowing nothing, and keeps the matrix regular. */
static void find_uncertainties(calibration_t *calibration, const attempt_t *best)
{
    const double step = 0.01;
    size_t unknowns = (size_t)calibration->unknown_count;
    double noise = MAX(LEAST_NOISE, 1.4826 * median_error(calibration, best));
    gsl_matrix *slopes = gsl_matrix_alloc(calibration->samples->len, unknowns);
    gsl_matrix *covariance = gsl_matrix_alloc(unknowns, unknowns);
    for (size_t i = 0; i < unknowns; i++) {
        attempt_t moved = *best;
        moved.logs[i] += step;
        apply_logs(calibration, &moved);
        for (guint row = 0; row < calibration->samples->len; row++) {
            double change = error_at(calibration, &moved, row) - error_at(calibration, best, row);
            gsl_matrix_set(slopes, row, i, change / step / noise);
        }
    }
    gsl_matrix_set_identity(covariance);
    gsl_blas_dgemm(CblasTrans, CblasNoTrans, 1, slopes, slopes, 0.1, covariance);
    bool is_regular = gsl_linalg_cholesky_decomp1(covariance) == GSL_SUCCESS &&
                      gsl_linalg_cholesky_invert(covariance) == GSL_SUCCESS;
    for (size_t i = 0; i < unknowns; i++) {
        calibration->unknowns[i].uncertainty =
            is_regular ? sqrt(gsl_matrix_get(covariance, i, i)) : INFINITY;
    }
    gsl_matrix_free(slopes);
    gsl_matrix_free(covariance);
}

static void solve(calibration_t *calibration, int rounds_of_search)
{
    attempt_t best = {.params = calibration->fitted};
    memcpy(best.logs, calibration->logs, sizeof best.logs);
    if (calibration->unknown_count == 0) {
        return;
    }
    gsl_set_error_handler_off();
    calibration->prior_weight = MAX(calibration->prior_weight, LEAST_PRIOR_WEIGHT);
    descend(calibration, &best);
    for (int round = 0; round < rounds_of_search; round++) {
        for (int i = 0; i < calibration->switch_count; i++) {
            calibration->searches++;
            search_switch(calibration, &calibration->switches[i], &best);
        }
        calibration->prior_weight =
            CLAMP(2 * median_error(calibration, &best), LEAST_PRIOR_WEIGHT, MOST_PRIOR_WEIGHT);
        descend(calibration, &best);
    }
    calibration->fitted = best.params;
    find_uncertainties(calibration, &best);
    memcpy(calibration->logs, best.logs, sizeof best.logs);
}

void calibration_search(calibration_t *calibration)
{
    solve(calibration, ROUNDS);
}

void calibration_adjust(calibration_t *calibration)
{
    solve(calibration, 0);
}
