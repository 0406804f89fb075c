/* explain.csv: a row for each number of each explanation. */
#include "reports/study/account.h"
#include "reports/study/csv.h"
#include "support/arena.h"
#include "support/list.h"

static void append_row(GString *text, const result_t *result, const char *topic,
                       const char *subject, const char *item, const json_t *value, const char *unit)
{
    if (json_is_number(value)) {
        g_string_append_printf(text, "%d,%s,", result->id, topic);
        csv_append_cell(text, subject, ',');
        csv_append_cell(text, item, ',');
        g_string_append_printf(text, "%s,%s\n", units_plain(json_number_value(value)), unit);
    }
}

static void append_list(GString *text, const result_t *result, const char *topic,
                        const json_t *rows, const char *key)
{
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        append_row(text, result, topic, account_text(row, "name"), key, json_object_get(row, key),
                   "s");
    }
}

static void append_run(GString *text, const result_t *result)
{
    const json_t *account = result->account;
    const json_t *ranks = json_object_get(account, "ranks");
    const json_t *message = json_object_get(account, "message");
    const json_t *matrix = json_object_get(json_object_get(account, "traffic"), "bytes");
    size_t group = (size_t)account_number(json_object_get(account, "traffic"), "group");
    for (size_t rank = 0; rank < json_array_size(ranks); rank++) {
        for (size_t part = 0; part < ACCOUNT_PARTS; part++) {
            append_row(text, result, "rank", arena_printf("%zu", rank), account_part_names[part],
                       json_array_get(json_array_get(ranks, rank), part), "s");
        }
    }
    for (size_t from = 0; from < json_array_size(matrix); from++) {
        for (size_t to = 0; to < json_array_size(matrix); to++) {
            const json_t *bytes = json_array_get(json_array_get(matrix, from), to);
            append_row(text, result, "traffic", arena_printf("%zu", from * group),
                       arena_printf("%zu", to * group), json_number_value(bytes) > 0 ? bytes : NULL,
                       "B");
        }
    }
    append_list(text, result, "busiest", json_object_get(account, "busiest"), "time");
    append_row(text, result, "message", "", "bytes", json_object_get(message, "bytes"), "B");
    append_row(text, result, "message", "", "latency", json_object_get(message, "latency"), "s");
    append_list(text, result, "stage", json_object_get(message, "stages"), "time");
    append_list(text, result, "sensitivity", json_object_get(account, "sensitivity"), "half");
    append_list(text, result, "sensitivity", json_object_get(account, "sensitivity"), "double");
    append_row(text, result, "network", "", "ideal", json_object_get(account, "ideal"), "s");
    append_row(text, result, "network", "", "tolerance", json_object_get(account, "tolerance"),
               "s");
}

char *account_format_csv(const study_t *study)
{
    GString *text = NULL;
    LIST_FOR_EACH (const result_t, result, study->results) {
        if (account_is_explained(result)) {
            text = text != NULL ? text : g_string_new("run,topic,subject,item,value,unit\n");
            append_run(text, result);
        }
    }
    return text != NULL ? g_string_free(text, FALSE) : NULL;
}
