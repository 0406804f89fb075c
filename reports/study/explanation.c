/* The sections about a run that was explained. */
#include "config/params/params.h"
#include "reports/study/account.h"
#include "study/section.h"
#include "support/arena.h"
#include "support/list.h"

#include <math.h>

/* Of the run's time, or of the message's: less is not listed. */
#define LEAST_SHARE 5e-4

enum {
    MOST_RANK_ROWS = 1024
};

typedef struct teller {
    const result_t *result;
    const json_t *account;
    double time;
    GPtrArray *sections;
} teller_t;

static section_t *add_section(const teller_t *teller, const char *heading)
{
    return section_add(teller->sections, result_cell(teller->result, "experiment"), heading);
}

static const char *format_share(double part, double whole)
{
    return arena_printf("%.1f%%", 100 * part / whole);
}

static void add_part(grid_t *grid, const teller_t *teller, size_t part)
{
    const json_t *ranks = json_object_get(teller->account, "ranks");
    double mean = account_item(json_object_get(teller->account, "parts"), part);
    size_t ends[2] = {0, 0};
    for (size_t rank = 0; rank < json_array_size(ranks); rank++) {
        double own = account_item(json_array_get(ranks, rank), part);
        ends[0] = own < account_item(json_array_get(ranks, ends[0]), part) ? rank : ends[0];
        ends[1] = own > account_item(json_array_get(ranks, ends[1]), part) ? rank : ends[1];
    }
    if (mean > 0 || part + 1 < ACCOUNT_PARTS) {
        GPtrArray *row = grid_add_row(grid, account_part_names[part], units_format_time(mean),
                                      format_share(mean, teller->time), NULL);
        for (int i = 0; i < 2; i++) {
            list_add(row,
                     arena_printf("%s on rank %zu",
                                  format_share(account_item(json_array_get(ranks, ends[i]), part),
                                               teller->time),
                                  ends[i]));
        }
    }
}

static void tell_parts(const teller_t *teller)
{
    const json_t *ranks = json_object_get(teller->account, "ranks");
    section_t *section = add_section(teller, "Where the time went");
    if (ranks == NULL) {
        section->finding = "The smpi stack does not say; the other stacks do.";
        return;
    }
    grid_t *grid = grid_new();
    grid_add_row(grid, "part", "mean", "share", "least", "most", NULL);
    for (size_t part = 0; part < ACCOUNT_PARTS; part++) {
        add_part(grid, teller, part);
    }
    grid_add_row(grid, "total", units_format_time(teller->time), "100.0%", "", "", NULL);
    section->grid = grid;
    section->tiles = account_draw_ranks(teller->result);
    section->method = "Overhead is CPU time in the library. A blocked rank is in transfer while a "
                      "message to or from it is "
                      "under way, in contention while all of those are overdue, and otherwise "
                      "waits for a late peer.";
    grid = grid_new();
    g_ptr_array_extend(grid_add_row(grid, "rank", NULL), names_from(account_part_names), NULL,
                       NULL);
    for (size_t rank = 0; rank < MIN(json_array_size(ranks), MOST_RANK_ROWS); rank++) {
        GPtrArray *row = grid_add_row(grid, arena_printf("%zu", rank), NULL);
        for (size_t part = 0; part < ACCOUNT_PARTS; part++) {
            list_add(row, units_format_time(account_item(json_array_get(ranks, rank), part)));
        }
    }
    section = add_section(teller, "Each rank's time");
    section->method = EXPLAIN_CSV_NAME " has every rank.";
    section->grid = grid;
    section->is_detail = true;
}

static void tell_network(const teller_t *teller)
{
    const json_t *tolerance = json_object_get(teller->account, "tolerance");
    double ideal = account_number(teller->account, "ideal");
    GPtrArray *sentences = arena_list();
    if (json_object_get(teller->account, "ideal") != NULL) {
        list_add(
            sentences,
            arena_printf("On an ideal network it takes %s, so no network can gain more than %s.",
                         units_format_time(ideal),
                         format_share(MAX(0, teller->time - ideal), teller->time)));
    }
    if (tolerance != NULL) {
        list_add(
            sentences,
            json_is_null(tolerance)
                ? "No latency between nodes slows it by 5%."
                : arena_printf("It tolerates %s more latency between nodes before it slows by 5%%.",
                               units_format_time(json_number_value(tolerance))));
    }
    if (sentences->len == 0) {
        return;
    }
    section_t *section = add_section(teller, "What the network is worth");
    section->finding = names_join(sentences, " ");
    section->method = "The ideal network has net.latency at x0, net.bandwidth at x1000000, and no "
                      "net.added_latency. "
                      "Messages within a node keep their cost. The latency that is tolerated is "
                      "net.added_latency.";
}

static double change_with(const teller_t *teller, const json_t *row, const char *key)
{
    return json_is_number(json_object_get(row, key)) ? account_number(row, key) / teller->time - 1
                                                     : NAN;
}

static const char *format_change(double change)
{
    return isnan(change)                ? "no result"
           : fabs(change) < LEAST_SHARE ? "0.0%"
                                        : arena_printf("%+.1f%%", 100 * change);
}

/* By what it can gain, and then by what it can lose. */
static int compare_sensitivities(const void *a, const void *b, void *data)
{
    double keys[2][2];
    for (int i = 0; i < 2; i++) {
        const json_t *row = *(const json_t *const *)(i == 0 ? a : b);
        double half = change_with(data, row, "half");
        double twice = change_with(data, row, "double");
        keys[i][0] = rint(fmin(0, fmin(half, twice)) / (2 * LEAST_SHARE));
        keys[i][1] = -fmax(0, fmax(half, twice));
    }
    int key = keys[0][0] == keys[1][0];
    return (keys[0][key] > keys[1][key]) - (keys[0][key] < keys[1][key]);
}

static void tell_sensitivity(const teller_t *teller)
{
    const json_t *array = json_object_get(teller->account, "sensitivity");
    GPtrArray *rows = arena_list();
    GPtrArray *flat = arena_list();
    if (array == NULL) {
        return;
    }
    for (size_t i = 0; i < json_array_size(array); i++) {
        const json_t *row = json_array_get(array, i);
        if (fmax(fabs(change_with(teller, row, "half")), fabs(change_with(teller, row, "double"))) <
            LEAST_SHARE) {
            list_add(flat, account_text(row, "name"));
        } else {
            list_add(rows, row);
        }
    }
    g_ptr_array_sort_with_data(rows, compare_sensitivities, (void *)teller);
    grid_t *grid = grid_new();
    grid_add_row(grid, "parameter", "value", "time if halved", "time if doubled", NULL);
    LIST_FOR_EACH (const json_t, row, rows) {
        grid_add_row(grid, account_text(row, "name"), account_text(row, "value"),
                     format_change(change_with(teller, row, "half")),
                     format_change(change_with(teller, row, "double")), NULL);
    }
    section_t *section = add_section(teller, "Sensitivity to each parameter");
    section->grid = grid;
    section->method =
        arena_printf("The run was repeated with each value halved, and doubled. The greatest gain "
                     "comes first.%s",
                     flat->len > 0 ? arena_printf(" These changed it by under 0.05%%: %s.",
                                                  names_join(flat, ", "))
                                   : "");
}

static void tell_idle_settings(const teller_t *teller)
{
    const json_t *idle = json_object_get(teller->account, "idle");
    grid_t *grid = grid_new();
    grid_add_row(grid, "setting", "why", NULL);
    for (size_t i = 0; i < json_array_size(idle); i++) {
        grid_add_row(grid, account_text(json_array_get(idle, i), "name"),
                     account_text(json_array_get(idle, i), "reason"), NULL);
    }
    if (grid->rows->len > 1) {
        add_section(teller, "Settings that changed nothing")->grid = grid;
    }
}

static void tell_hardware(const teller_t *teller)
{
    const json_t *busiest = json_object_get(teller->account, "busiest");
    grid_t *grid = grid_new();
    grid_add_row(grid, "busy", "limited by", "hardware", NULL);
    for (size_t i = 0; i < json_array_size(busiest); i++) {
        const json_t *row = json_array_get(busiest, i);
        grid_add_row(grid,
                     format_share(MIN(teller->time, account_number(row, "time")), teller->time),
                     account_text(row, "limit"), account_text(row, "name"), NULL);
    }
    if (grid->rows->len > 1) {
        section_t *section = add_section(teller, "The busiest hardware");
        section->grid = grid;
        section->method =
            "Of each kind, with the share of the run's time that this job's messages kept it busy.";
    }
}

static void tell_traffic(const teller_t *teller)
{
    const json_t *traffic = json_object_get(teller->account, "traffic");
    const json_t *matrix = json_object_get(traffic, "bytes");
    size_t group = (size_t)account_number(traffic, "group");
    size_t heaviest[2] = {0, 0};
    size_t pairs = 0;
    double total = 0;
    double most = 0;
    for (size_t from = 0; from < json_array_size(matrix); from++) {
        for (size_t to = 0; to < json_array_size(matrix); to++) {
            double bytes = account_item(json_array_get(matrix, from), to);
            heaviest[0] = bytes > most ? from : heaviest[0];
            heaviest[1] = bytes > most ? to : heaviest[1];
            most = MAX(most, bytes);
            total += bytes;
            pairs += bytes > 0;
        }
    }
    if (total == 0) {
        return;
    }
    const char *unit = group > 1 ? "the group at rank" : "rank";
    section_t *section = add_section(teller, "Traffic matrix");
    section->finding = arena_printf(
        "%s went between %zu %s of %s. The most, %s, went from %s %zu to %s %zu.",
        units_format((quantity_t){total, DIMENSION_SIZE}), pairs, pairs == 1 ? "pair" : "pairs",
        group > 1 ? arena_printf("groups of %zu ranks", group) : "ranks",
        units_format((quantity_t){most, DIMENSION_SIZE}), unit, heaviest[0] * group, unit,
        heaviest[1] * group);
    section->tiles = account_draw_traffic(teller->result);
}

static void tell_message(const teller_t *teller)
{
    const json_t *message = json_object_get(teller->account, "message");
    const json_t *stages = json_object_get(message, "stages");
    double latency = account_number(message, "latency");
    double rest = latency;
    if (stages == NULL) {
        return;
    }
    grid_t *grid = grid_new();
    grid_add_row(grid, "stage", "time", "share", "what it is", NULL);
    for (size_t i = 0; i < json_array_size(stages); i++) {
        const char *name = account_text(json_array_get(stages, i), "name");
        double time = account_number(json_array_get(stages, i), "time");
        int id = names_find(param_names(), name);
        if (fabs(time) > 1e-6 * latency) {
            grid_add_row(grid, name, units_format_time(time), format_share(time, latency),
                         id >= 0 ? param_table[id].setting.help : "", NULL);
            rest -= time;
        }
    }
    if (fabs(rest) > LEAST_SHARE * latency) {
        grid_add_row(grid, "other", units_format_time(rest), format_share(rest, latency),
                     "The library's further costs", NULL);
    }
    grid_add_row(grid, "total", units_format_time(latency), "100.0%", "", NULL);
    section_t *section = add_section(teller, "One message's stages");
    section->grid = grid;
    section->finding = arena_printf(
        "A message of %s %s, alone, from rank 0 to rank %.0f.",
        units_format((quantity_t){account_number(message, "bytes"), DIMENSION_SIZE}),
        json_is_true(json_object_get(message, "local")) ? "within a node" : "between nodes",
        account_number(message, "peer"));
    section->method = "It is of the size that takes most time in all. A stage counts "
                      "each time that the protocol passes through it.";
}

void account_explain(const result_t *result, GPtrArray *sections)
{
    teller_t teller = {result, result->account, result_metric(result, "time")->value, sections};
    tell_parts(&teller);
    tell_network(&teller);
    tell_sensitivity(&teller);
    tell_idle_settings(&teller);
    tell_hardware(&teller);
    tell_traffic(&teller);
    tell_message(&teller);
}
