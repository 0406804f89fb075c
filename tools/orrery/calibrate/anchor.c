/* A run's time is close to linear in the time of an operation, so secant steps on that soon end. */
#include "tools/orrery/calibrate/calibrate.h"

#include "support/arena.h"

#include <math.h>

#define CLOSE_ENOUGH 1e-4
#define MOST_DRIFT 1e-3
#define NO_COMPUTATION 1e-9

enum {
    MOST_STEPS = 12
};

/* A point is the factor on the time of computation, and the run's time with it. */
static bool try_slowness(fitting_t *fitting, const run_t *from, point_t *point, GError **error)
{
    run_t *run = run_copy(from);
    if (!run_scale(run, PARAM_CPU_SPEED, 1 / point->x) ||
        (!isinf(run->machine.params.values[PARAM_CPU_MEMORY_BANDWIDTH]) &&
         !run_scale(run, PARAM_CPU_MEMORY_BANDWIDTH, 1 / point->x))) {
        return FAIL(error, "--anchor: no cpu.speed gives that time; check it, and its unit");
    }
    point->y = repeats_measure(&fitting->repeats, run, "time");
    return result_is_ok(run->result) ||
           FAIL(error, "--anchor: the program failed: %s; try it with 'orrery exec'",
                run->result->message);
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
        return FAIL(error, "--anchor: the program's time does not depend on cpu.speed; build it "
                           "with orrery-cc, without --no-count");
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
    const double *values = run->machine.params.values;
    const char *origin =
        arena_printf("fitted: to %s on %s taking %s", result_cell(run->result, "app"),
                     text_count((size_t)run->machine.ranks, "rank"), units_format_time(seconds));
    fitting_set(fitting, PARAM_CPU_SPEED, values[PARAM_CPU_SPEED] / last.x, origin);
    if (!isinf(values[PARAM_CPU_MEMORY_BANDWIDTH])) {
        fitting_set(fitting, PARAM_CPU_MEMORY_BANDWIDTH,
                    values[PARAM_CPU_MEMORY_BANDWIDTH] / last.x, origin);
    }
    fitting->anchor_finding =
        arena_printf("cpu.speed is %s, with which the program takes %s against the measured %s. "
                     "With the base's speed it took %s, and with no computation %s.",
                     units_format((quantity_t){values[PARAM_CPU_SPEED] / last.x, DIMENSION_SPEED}),
                     units_format_time(last.y), units_format_time(seconds),
                     units_format_time(unanchored), units_format_time(communication));
    return true;
}
