/* The fit works on closed forms, which are quick, but exact only for mpi-host's ping-pong. So the
 * result is emulated, each estimate is corrected by what it missed, and the fit is adjusted. */
#include "tools/orrery/calibrate/calibrate.h"

#include "support/arena.h"
#include "support/list.h"

#include <math.h>

#define CLOSE_ENOUGH 0.001
#define LEAST_GAIN 0.05
#define STEP 0.1

enum {
    MOST_ROUNDS = 8,
    MOST_FILES_NAMED = 3
};

void fitting_set(fitting_t *fitting, param_id_t id, double value, const char *origin)
{
    const char *name = param_table[id].setting.name;
    const platform_t *base = fitting->base;
    /* Links and hosts may differ among themselves, and a factor keeps those differences. */
    bool is_scaled =
        base->params.values[id] != base->greatest.values[id] && base->params.values[id] > 0;
    const char *text = is_scaled ? arena_printf("x%.5g", value / base->params.values[id])
                                 : platform_spell(id, value);
    g_ptr_array_remove(fitting->settings->items, (void *)yaml_get(fitting->settings, name));
    yaml_put(fitting->settings, name, 0, yaml_new_scalar(text, PLACE_NONE));
    fitting->words.origins[id] = origin;
}

static bool resolve_machine(const fitting_t *fitting, machine_t *machine, GError **error)
{
    *machine = (machine_t){.platform = fitting->base,
                           .ranks = (int)fitting->base->hosts->len,
                           .ppn = 1,
                           .changes = arena_list()};
    LIST_FOR_EACH (const yaml_t, entry, fitting->settings->items) {
        param_change_t *change = ARENA_NEW(param_change_t);
        if (!yaml_check_scalar(entry, error) ||
            !param_change_parse(entry->key, entry->text, entry->place, change, error)) {
            return false;
        }
        if (change->id == PARAM_NET_LATENCY || change->id == PARAM_NET_BANDWIDTH) {
            return FAIL_AT(error, entry->place,
                           "%s is for a run, not for a platform file; set it when you run",
                           entry->key);
        }
        machine->ranks = change->id == PARAM_TOPOLOGY_SHAPE ? 1 : machine->ranks;
        list_add(machine->changes, change);
    }
    return machine_resolve(machine, error);
}

const char *fitting_save(const fitting_t *fitting, GError **error)
{
    machine_t machine;
    if (!resolve_machine(fitting, &machine, error)) {
        return NULL;
    }
    return machine_save(&machine, &fitting->words);
}

static const char *name_files(const GPtrArray *tables)
{
    GPtrArray *names = arena_list();
    LIST_FOR_EACH (const table_t, table, tables) {
        names_add(names, arena_take(g_filename_display_basename(table->place.file)));
    }
    return names->len <= MOST_FILES_NAMED
               ? names_join(names, ", ")
               : arena_printf("%s and %u more files", (const char *)names->pdata[0],
                              names->len - 1);
}

static void set_fitted_values(fitting_t *fitting, const char *files)
{
    const calibration_t *calibration = &fitting->calibration;
    const double *values = calibration->fitted.values;
    const char *fitted = arena_printf("fitted: to %s", files);
    const char *open = arena_printf("assumed: consistent with %s, but not determined", files);
    if (values[PARAM_NODE_BANDWIDTH] != calibration->base.values[PARAM_NODE_BANDWIDTH]) {
        fitting_set(fitting, PARAM_NODE_BANDWIDTH, values[PARAM_NODE_BANDWIDTH],
                    "assumed: a little above what one pair of ranks reached");
    }
    for (int i = 0; i < calibration->unknown_count; i++) {
        const unknown_t *unknown = &calibration->unknowns[i];
        for (int k = 0; k < unknown->count && unknown->has_evidence; k++) {
            fitting_set(fitting, unknown->params[k], values[unknown->params[k]],
                        unknown->uncertainty <= MOST_UNCERTAINTY ? fitted : open);
        }
    }
    for (int i = 0; i < calibration->switch_count; i++) {
        const protocol_switch_t *limit = &calibration->switches[i];
        fitting_set(fitting, limit->id, values[limit->id],
                    limit->most <= 2 * limit->least ? fitted : open);
    }
}

static bool check_trial(const fitting_t *fitting, const GPtrArray *runs, GError **error)
{
    LIST_FOR_EACH (const run_t, run, runs) {
        if (!result_is_ok(run->result)) {
            return fitting->repeats.interruption != 0
                       ? FAIL(error, "interrupted; nothing was written")
                       : FAIL(error, "a trial run on %s failed: %s", fitting->base_name,
                              run->result->message);
        }
    }
    return true;
}

/* By what a further link.latency adds to a message. */
static bool count_hops(fitting_t *fitting, const GPtrArray *tables, GError **error)
{
    const plan_t *plan =
        trial_plan(tables, fitting->base_name, fitting->stack, fitting->settings, error);
    for (guint i = 0; plan != NULL && i < plan->runs->len; i++) {
        const run_t *run = plan->runs->pdata[i];
        if (run->machine.ppn > 1) {
            continue;
        }
        GPtrArray *runs = arena_list();
        double latency = run->machine.params.values[PARAM_LINK_LATENCY];
        for (int times = 1; times <= 2; times++) {
            run_t *copy = run_copy(run);
            param_change_t change;
            copy->argv = NAMES(run->argv->pdata[0], "--op=pingpong", "--bytes=0");
            if (!param_change_parse("link.latency",
                                    arena_printf(latency > 0 ? "x%d" : "%dus", times), PLACE_NONE,
                                    &change, error) ||
                !run_change(copy, &change, error)) {
                return false;
            }
            list_add(runs, copy);
        }
        repeats_run(&fitting->repeats, runs);
        fitting->calibration.hops =
            (run_value(runs->pdata[1], "latency") - run_value(runs->pdata[0], "latency")) /
            (latency > 0 ? latency : 1e-6);
        return check_trial(fitting, runs, error);
    }
    return plan != NULL;
}

static GArray *collect_samples(const GPtrArray *tables)
{
    GArray *samples = g_array_new(FALSE, FALSE, sizeof(sample_t));
    LIST_FOR_EACH (const table_t, table, tables) {
        LIST_FOR_EACH (const point_t, point, table->points) {
            sample_t sample = {
                point->x, point->y, table->where == WHERE_WITHIN_NODE, table_has_rates(table),
                1,        {0}};
            g_array_append_val(samples, sample);
        }
    }
    return samples;
}

static bool has_closed_forms(const fitting_t *fitting)
{
    return g_ascii_strcasecmp(fitting->stack, "mpi-host") == 0;
}

/* `misfit` gets the mean error of the settings as they are. */
static bool correct_estimates(fitting_t *fitting, const GPtrArray *tables, double *misfit,
                              GError **error)
{
    calibration_t *calibration = &fitting->calibration;
    sample_t *sample = &g_array_index(calibration->samples, sample_t, 0);
    const plan_t *plan =
        trial_plan(tables, fitting->base_name, fitting->stack, fitting->settings, error);
    if (plan == NULL) {
        return false;
    }
    trial_run(plan, tables, &fitting->repeats);
    *misfit = 0;
    LIST_FOR_EACH (const table_t, table, tables) {
        LIST_FOR_EACH (const run_t, run, trial_runs_of(plan, table)) {
            double emulated = run_value(run, trial_metric(table));
            sample->correction =
                emulated / estimate_sample(&calibration->fitted, calibration->hops, sample);
            *misfit += fabs(emulated / sample->measured - 1) / calibration->samples->len;
            sample++;
        }
    }
    return check_trial(fitting, plan->runs, error);
}

/* For another stack the estimates' slopes are wrong too, so each unknown is moved a little to see.
 */
static bool correct_slopes(fitting_t *fitting, const GPtrArray *tables, const char *files,
                           GError **error)
{
    calibration_t *calibration = &fitting->calibration;
    GArray *samples = calibration->samples;
    params_t fitted = calibration->fitted;
    g_autoptr(GArray) moved = g_array_copy(samples);
    bool is_done = true;
    calibration->samples = moved;
    for (int i = 0; i < calibration->unknown_count && is_done; i++) {
        const unknown_t *unknown = &calibration->unknowns[i];
        double misfit = 0;
        if (!unknown->has_evidence) {
            continue;
        }
        for (int k = 0; k < unknown->count; k++) {
            calibration->fitted.values[unknown->params[k]] *= exp(STEP);
        }
        set_fitted_values(fitting, files);
        is_done = correct_estimates(fitting, tables, &misfit, error);
        for (guint row = 0; row < samples->len; row++) {
            sample_t *sample = &g_array_index(samples, sample_t, row);
            sample->tilts[i] =
                log(g_array_index(moved, sample_t, row).correction / sample->correction) / STEP;
        }
        calibration->fitted = fitted;
    }
    calibration->samples = samples;
    return is_done;
}

/* Repeats until a round gains next to nothing, and ends with the best round. */
static bool refine(fitting_t *fitting, const GPtrArray *tables, const char *files, GError **error)
{
    calibration_t *calibration = &fitting->calibration;
    calibration_t best = *calibration;
    double least = INFINITY;
    for (int round = 1;; round++) {
        double misfit = 0;
        set_fitted_values(fitting, files);
        if (!correct_estimates(fitting, tables, &misfit, error)) {
            return false;
        }
        bool is_gaining = misfit < (1 - LEAST_GAIN) * least && misfit > CLOSE_ENOUGH;
        best = misfit < least ? *calibration : best;
        least = MIN(least, misfit);
        if (!is_gaining || round == MOST_ROUNDS) {
            break;
        }
        if (!has_closed_forms(fitting) && !correct_slopes(fitting, tables, files, error)) {
            return false;
        }
        calibration_adjust(calibration);
    }
    *calibration = best;
    set_fitted_values(fitting, files);
    return true;
}

static bool start_from_base(fitting_t *fitting, GError **error)
{
    machine_t machine;
    fitting->settings = yaml_new(YAML_MAP, fitting->given->place);
    list_extend(fitting->settings->items, fitting->given->items);
    if ((fitting->measures_here && !fitting_measure_here(fitting, error)) ||
        !resolve_machine(fitting, &machine, error)) {
        return false;
    }
    LIST_FOR_EACH (const param_change_t, change, machine.changes) {
        fitting->is_fixed[change->id] = true;
        if (!fitting->is_measured[change->id]) {
            fitting->words.origins[change->id] = "assumed: given to orrery calibrate";
        }
    }
    /* A ping-pong says less about the caches than a data sheet or a benchmark of them does. */
    static const param_id_t levels[] = {PARAM_CACHE_L2, PARAM_CACHE_L3_BANDWIDTH,
                                        PARAM_CPU_MEMORY_BANDWIDTH};
    for (size_t i = 0; i < G_N_ELEMENTS(levels); i++) {
        fitting->is_fixed[levels[i]] |=
            !g_str_has_prefix(fitting->base->origins[levels[i]], "assumed");
    }
    fitting->words.title =
        fitting->measures_here
            ? arena_printf("Measured nodes on the network of %s", fitting->base_name)
            : fitting->base->title;
    fitting->words.native_stack = fitting->stack;
    fitting->calibration.base = fitting->calibration.fitted = machine.params;
    fitting->calibration.is_fixed = fitting->is_fixed;
    return true;
}

/* One table for each benchmark and placement, with the median at each size. A fit to several that
 * differ, as placements within a node do, would follow one at some sizes and another at the rest.
 */
static GPtrArray *merge_alike(const GPtrArray *tables)
{
    GPtrArray *merged = arena_list();
    LIST_FOR_EACH (const table_t, table, tables) {
        table_t *alike = NULL;
        LIST_FOR_EACH (table_t, other, merged) {
            alike = table_is(other, table->op) && other->where == table->where ? other : alike;
        }
        if (alike == NULL) {
            alike = ARENA_COPY(table_t, table);
            alike->points = arena_list();
            list_add(merged, alike);
        }
        list_extend(alike->points, table->points);
    }
    LIST_FOR_EACH (table_t, table, merged) {
        table_merge_repeats(table);
        table_drop_spikes(table);
    }
    return merged;
}

bool fitting_run(fitting_t *fitting, GError **error)
{
    GPtrArray *tables = arena_list();
    LIST_FOR_EACH (const table_t, table, fitting->tables) {
        if (table->is_fitted) {
            list_add(tables, table);
        }
    }
    if (!start_from_base(fitting, error) ||
        (tables->len > 0 && !count_hops(fitting, tables, error))) {
        return false;
    }
    if (tables->len == 0) {
        return true;
    }
    const char *files = name_files(tables);
    tables = merge_alike(tables);
    fitting->words.title = arena_printf("Calibrated on %s", files);
    fitting->calibration.samples = collect_samples(tables);
    unknowns_choose(&fitting->calibration, tables);
    if (has_closed_forms(fitting)) {
        calibration_search(&fitting->calibration);
    } else {
        calibration_keep_switches(&fitting->calibration,
                                  g_ascii_strcasecmp(fitting->stack, "mpi-offload") == 0);
    }
    return refine(fitting, tables, files, error);
}
