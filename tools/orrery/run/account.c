#include "tools/orrery/run/account.h"

#include "reports/study/account.h"
#include "support/arena.h"

_Static_assert(PART_COUNT == ACCOUNT_PARTS, "a report names each part");

static json_t *pack_numbers(const double *numbers, int count)
{
    json_t *array = json_array();
    for (int i = 0; i < count; i++) {
        json_array_append_new(array, json_real(numbers[i]));
    }
    return array;
}

/* The busiest first. */
static json_t *pack_resources(const launch_t *launch, size_t most)
{
#define DESCRIPTION(identifier, ...) {__VA_ARGS__},
    static const char *const descriptions[][2] = {RESOURCES(DESCRIPTION)};
    json_t *array = json_array();
    bool is_listed[RESOURCE_KINDS] = {false};
    while (json_array_size(array) < most) {
        int next = -1;
        for (int kind = 0; kind < RESOURCE_KINDS; kind++) {
            if (!is_listed[kind] &&
                launch->busiest[kind].time > (next < 0 ? 0 : launch->busiest[next].time)) {
                next = kind;
            }
        }
        if (next < 0) {
            break;
        }
        is_listed[next] = true;
        const char *name = arena_take(g_utf8_make_valid(launch->busiest[next].name, -1));
        json_array_append_new(array,
                              json_pack("{ss ss sf}", "name",
                                        arena_printf("%s %s", descriptions[next][0], name), "limit",
                                        descriptions[next][1], "time", launch->busiest[next].time));
    }
    return array;
}

static void add_explanation(json_t *account, launch_t *launch)
{
    const launch_detail_t *detail = launch_detail(launch);
    const traffic_t *traffic = &detail->traffic;
    json_t *ranks = json_array();
    json_t *rows = json_array();
    for (int rank = 0; rank < launch->ranks; rank++) {
        json_array_append_new(ranks, pack_numbers(detail->parts[rank], PART_COUNT));
    }
    for (int group = 0; group < traffic->groups; group++) {
        json_array_append_new(rows, pack_numbers(traffic->bytes[group], traffic->groups));
    }
    json_object_set_new(account, "ranks", ranks);
    json_object_set_new(account, "traffic",
                        json_pack("{si so}", "group", traffic->group_ranks, "bytes", rows));
    if (traffic->typical_distance > 0) {
        json_object_set_new(account, "message",
                            json_pack("{sf si}", "bytes", (double)traffic->typical_bytes, "peer",
                                      traffic->typical_distance));
    }
}

static json_t *pack_timeline(const timeline_t *timeline)
{
    json_t *rows = json_array();
    for (int row = 0; row < timeline->rows; row++) {
        json_array_append_new(rows, json_string(timeline->letters[row]));
    }
    return json_pack("{si sf so}", "stride", timeline->stride, "bin", timeline->bin_time, "rows",
                     rows);
}

json_t *account_from_launch(launch_t *launch, bool is_explained)
{
    if (!launch->has_account) {
        return NULL;
    }
    json_t *account =
        json_pack("{so so}", "parts", pack_numbers(launch->parts, PART_COUNT), "busiest",
                  pack_resources(launch, is_explained ? RESOURCE_KINDS : 1));
    if (is_explained) {
        add_explanation(account, launch);
    }
    if (launch->trace_path[0] != '\0') {
        json_object_set_new(account, "timeline", pack_timeline(&launch_detail(launch)->timeline));
    }
    return account;
}

void account_rescue_trace(launch_t *launch)
{
    const trace_buffer_t *buffer = &launch_detail(launch)->trace;
    FILE *file = launch->has_detail && buffer->is_open ? fopen(launch->trace_path, "ae") : NULL;
    if (file != NULL) {
        fwrite(buffer->bytes, 1, MIN(buffer->used, sizeof buffer->bytes), file);
        fputs(TRACE_ENDING, file);
        fclose(file);
    }
}
