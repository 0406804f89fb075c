/* A run's time is close to linear in the time of an operation, so secant steps on that soon end. */
#include "tools/orrery/calibrate/calibrate.h"

#include "support/arena.h"

#include <math.h>

#define CLOSE_ENOUGH 1e-4
#define MOST_DRIFT 1e-3
#define MOST_FACTOR 4.0
#define SLOWEST_CPU 1e6 /* flop/s */
#define FASTEST_CPU 1e12
#define NO_COMPUTATION 1e-9

enum {
    MOST_STEPS = 12
};

/* Besides cpu.speed. Rates are divided by the factor on the time of computation. */
static const struct {
    param_id_t id;
    int power;
} scaled[] = {{PARAM_CORE_CLOCK, -1},
              {PARAM_CPU_MEMORY_BANDWIDTH, -1},
              {PARAM_MEMORY_BANDWIDTH, -1},
              {PARAM_MEMORY_LATENCY, 1},
              {PARAM_MEMORY_FAULT_TIME, 1}};

/* NaN for one that is 0 or unlimited, and stays so. */
static double scaled_value(const run_t *run, size_t i, double slowness)
{
    double value = run->machine.params.values[scaled[i].id];
    const setting_t *setting = &param_table[scaled[i].id].setting;
    return value > 0 && !isinf(value)
               ? CLAMP(value * pow(slowness, scaled[i].power), setting->least, setting->most)
               : NAN;
}

static bool slow_down(run_t *run, const run_t *from, double slowness)
{
    bool is_done = run_scale(run, PARAM_CPU_SPEED, 1 / slowness);
    for (size_t i = 0; is_done && i < G_N_ELEMENTS(scaled); i++) {
        param_id_t id = scaled[i].id;
        double value = scaled_value(from, i, slowness);
        if (!isnan(value)) {
            is_done = run_set(run, id, (quantity_t){value, param_table[id].setting.dimension});
        }
    }
    return is_done;
}

/* A point is the factor on the time of computation, and the run's time with it. */
static bool try_slowness(fitting_t *fitting, const run_t *from, point_t *point, GError **error)
{
    run_t *run = run_copy(from);
    if (!slow_down(run, from, point->x)) {
        return FAIL(error, "--anchor: no cpu.speed gives that time; check it, and its unit");
    }
    point->y = repeats_measure(&fitting->repeats, run, "time");
    return result_is_ok(run->result) ||
           FAIL(error, "--anchor: the program failed: %s; try it with 'orrery exec'",
                run->result->message);
}

/* A factor beyond these makes up for something else, such as files or a wrong number of ranks. */
static bool check_slowness(const run_t *run, double slowness, GError **error)
{
    const double *values = run->machine.params.values;
    double speed = values[PARAM_CPU_SPEED] / slowness;
    bool is_real = values[PARAM_CORE_CLOCK] > 0
                       ? slowness <= MOST_FACTOR && slowness >= 1 / MOST_FACTOR
                       : speed >= SLOWEST_CPU && speed <= FASTEST_CPU;
    if (!is_real) {
        return FAIL(error,
                    "--anchor: that time needs a CPU %.3g times %s than the base's, which no real "
                    "one of its kind is; check the time, -n, --ppn and the program's input, or "
                    "take a --base that is nearer, or --here",
                    MAX(slowness, 1 / slowness), slowness > 1 ? "slower" : "faster");
    }
    return true;
}

static void keep_slowness(fitting_t *fitting, const run_t *run, double slowness, double seconds)
{
    const char *origin =
        arena_printf("fitted: to %s on %s taking %s", result_cell(run->result, "app"),
                     text_count((size_t)run->machine.ranks, "rank"), units_format_time(seconds));
    fitting_set(fitting, PARAM_CPU_SPEED, run->machine.params.values[PARAM_CPU_SPEED] / slowness,
                origin);
    for (size_t i = 0; i < G_N_ELEMENTS(scaled); i++) {
        double value = scaled_value(run, i, slowness);
        if (!isnan(value)) {
            fitting_set(fitting, scaled[i].id, value, origin);
        }
    }
}

bool fitting_anchor(fitting_t *fitting, const run_t *run, double seconds, GError **error)
{
    point_t before = {NO_COMPUTATION, 0};
    point_t last = {1, 0};
    if (!try_slowness(fitting, run, &last, error) || !try_slowness(fitting, run, &before, error)) {
        return false;
    }
    point_t again = {1, 0};
    if (!try_slowness(fitting, run, &again, error)) {
        return false;
    }
    if (fabs(again.y / last.y - 1) > MOST_DRIFT) {
        return FAIL(error, "--anchor: two equal runs took %s and %s; keep cpu.model at counted",
                    units_format_time(last.y), units_format_time(again.y));
    }
    double unanchored = last.y;
    double communication = before.y;
    if (communication >= seconds) {
        return FAIL(error,
                    "--anchor: the program takes %s here with no computation at all, which is over "
                    "%s; time a run that computes more, or check -n and --ppn",
                    units_format_time(communication), units_format_time(seconds));
    }
    if (last.y <= communication * (1 + CLOSE_ENOUGH)) {
        return FAIL(error, "--anchor: the program's time does not depend on cpu.speed; time one "
                           "that computes, and keep cpu.model at counted");
    }
    for (int step = 0;
         step < MOST_STEPS && fabs(last.y / seconds - 1) > CLOSE_ENOUGH && last.y != before.y;
         step++) {
        point_t next = {MAX(last.x / 1000, last.x + (seconds - last.y) * (last.x - before.x) /
                                                        (last.y - before.y)),
                        0};
        if (!try_slowness(fitting, run, &next, error)) {
            return false;
        }
        before = last;
        last = next;
    }
    if (!check_slowness(run, last.x, error)) {
        return false;
    }
    keep_slowness(fitting, run, last.x, seconds);
    const double *values = run->machine.params.values;
    fitting->anchor_finding =
        arena_printf("cpu.speed is %s, with which the program takes %s against the measured %s. "
                     "With the base's speed it took %s, and with no computation %s.",
                     units_format((quantity_t){values[PARAM_CPU_SPEED] / last.x, DIMENSION_SPEED}),
                     units_format_time(last.y), units_format_time(seconds),
                     units_format_time(unanchored), units_format_time(communication));
    return true;
}
