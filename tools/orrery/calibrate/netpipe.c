/* NetPIPE 3, 4 and 5: what it prints, and its file np.out. That has no heading, and is known by a
 * rate that agrees with the size and the time. */
#include "support/arena.h"
#include "support/list.h"
#include "support/pattern.h"
#include "tools/orrery/calibrate/reader.h"

#include <math.h>

#define SCREEN_ROW                                                                                 \
    "^\\d+:\\s+([\\d.]+)\\s*(\\w+)\\s+\\d+ times -->\\s*([\\d.]+)\\s*(\\w*bps)\\s+in\\s+"          \
    "([\\d.]+)\\s*(\\w*secs?)"

/* The header of a plain table, whose rows may look like those of np.out. */
#define COLUMN_NAMES "^\\D*(bytes?|size|length)\\D*(time|lat|sec|\\b[num\xc2\xb5]?s\\b)\\D*$"

#define WORKLOAD "NetPIPE with a workload"

static const char *const modes[][2] = {
    {"^Streaming (data )?in one direction", "NetPIPE's stream (--stream, -s)"},
    {"^Bi-?directional mode|^Passing data in both directions",
     "NetPIPE in both directions at once (--bidir, -2)"},
    {"^Multiple overlapping", "NetPIPE on several pairs at once"},
    {"^Measuring the CPU workload", WORKLOAD},
    {"^Preposting all receives", "NetPIPE with a burst of preposted receives (--burst)"},
    {"^Using synchronous sends", "NetPIPE with synchronous sends"},
    {"^Using MPI-2|^Doing 1-sided|^Using RDMA Write", "NetPIPE with one-sided messages"},
    {"^Doing an? (message )?integrity check|^\\d+ bytes +\\d+ times +\\d+ failures",
     "NetPIPE's integrity check"}};

typedef struct row {
    double bytes, seconds;
    double rate, rate_step; /* bytes a second, and the worth of its last digit */
} row_t;

/* How many messages of that size the rate counts in that time; 0 if no whole number fits. */
static double messages_at_once(const row_t *row)
{
    double one = row->bytes / row->seconds;
    double slack = 0.1 * one + row->rate_step;
    if (!(row->bytes > 0 && row->seconds > 0) || isnan(row->rate)) {
        return 0;
    }
    if (fabs(row->rate - one) <= slack) {
        return 1;
    }
    /* A rate with a unit of 2^20 bits is 5% off, which many pairs add up. */
    return row->rate > 1.8 * one ? rint(row->rate / one) : 0;
}

static void start_table(reader_t *reader)
{
    reader_start_table(reader, SUITE_NETPIPE, "NetPIPE", OP_PINGPONG);
    reader->table->could_be_stream = !reader->tells_its_mode;
    if (reader->hosts->len > 2) {
        reader_refuse(reader, "NetPIPE on several pairs at once");
    } else if (reader->hosts->len == 2) {
        bool is_one = g_str_equal(reader->hosts->pdata[0], reader->hosts->pdata[1]);
        reader->table->where = is_one ? WHERE_WITHIN_NODE : WHERE_BETWEEN_NODES;
        reader->table->why_there = "by the hosts that it names";
    }
    reader->variant = NULL; /* a run has one table */
    reader->tells_its_mode = false;
    reader->hosts = arena_list();
}

/* Sizes rise within a run, so a return to the first one starts another. */
static void add_row(reader_t *reader, const row_t *row)
{
    const GPtrArray *rows = reader->suite == SUITE_NETPIPE ? reader->table->points : NULL;
    if (rows == NULL || (rows->len > 0 && row->bytes <= ((const point_t *)rows->pdata[0])->x)) {
        start_table(reader);
    }
    if (messages_at_once(row) > 1) {
        reader_refuse(reader, "NetPIPE in both directions (--bidir) or on several pairs at once");
    }
    table_add_row(reader->table, row->bytes, row->seconds);
}

static bool read_screen_row(reader_t *reader, const char *line)
{
    const GPtrArray *groups = pattern_groups(SCREEN_ROW, line);
    quantity_t size;
    quantity_t rate;
    quantity_t time;
    if (groups == NULL || !units_parse_unit(groups->pdata[2], &size) ||
        !units_parse_unit(groups->pdata[4], &rate) ||
        !units_parse_loose_unit(groups->pdata[6], &time)) {
        return false;
    }
    row_t row = {reader_number(groups, 1) * size.value, reader_number(groups, 5) * time.value,
                 reader_number(groups, 3) * rate.value, 0.01 * rate.value};
    /* Release 5 prints 1 MiB as 1.049 MB. */
    double power = exp2(rint(log2(row.bytes)));
    if (fabs(row.bytes - power) <= 0.0005 * size.value) {
        row.bytes = power;
    }
    add_row(reader, &row);
    return true;
}

/* Release 3 has bytes, a rate in 2^20 bits a second, and seconds. Release 4 has bytes, three rates
 * in Mbps, and seconds. Release 5 has bytes, three in Gbps, and microseconds. */
static row_t parse_file_row(const GPtrArray *words)
{
    double bytes = reader_number(words, 0);
    double rate = reader_number(words, 1);
    double time = reader_number(words, words->len == 3 ? 2 : 4);
    row_t row = {bytes, time * 1e-6, rate * 1e9 / 8, 0.001 * 1e9 / 8};
    /* Release 5 has two decimals, and the others' seconds are below that at small sizes. */
    if (words->len != 3 && time >= 0.01 && messages_at_once(&row) > 0) {
        return row;
    }
    row = (row_t){bytes, time, rate * (words->len == 3 ? 0x1p20 : 1e6) / 8, 0};
    /* Seconds are rounded to 10 ns, and the rate has the missing digits. */
    if (fabs(bytes / row.rate - time) <= 5.01e-9) {
        row.seconds = bytes / row.rate;
    }
    return row;
}

static bool read_file_row(reader_t *reader, const char *line)
{
    const GPtrArray *words = reader_words(line);
    if (reader->has_column_names || isnan(reader_number(words, 0))) {
        return false;
    }
    row_t row = parse_file_row(words);
    if (messages_at_once(&row) == 0 || (words->len != 3 && words->len != 5 && words->len != 7)) {
        reader->rows_without_value += reader->suite == SUITE_NETPIPE ? 1 : 0;
        return false;
    }
    add_row(reader, &row);
    reader->table->could_be_doubled = true;
    if (words->len == 7) {
        reader_refuse(reader, WORKLOAD);
    }
    return true;
}

static bool read_preamble(reader_t *reader, const char *line)
{
    const GPtrArray *host = pattern_groups("^Proc \\d+ is on host (\\S+)", line);
    if (host != NULL) {
        list_add(reader->hosts, host->pdata[1]);
        return true;
    }
    /* Earlier releases print their mode and their rows to different streams. */
    if (pattern_matches("^Start testing with \\d+ trials", line)) {
        reader->tells_its_mode = true;
        reader->suite = SUITE_NONE;
        return true;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(modes); i++) {
        if (pattern_matches(modes[i][0], line)) {
            reader->variant = reader->variant != NULL ? reader->variant : modes[i][1];
            reader->suite = SUITE_NONE;
            return true;
        }
    }
    return false;
}

bool netpipe_read_line(reader_t *reader, const char *line)
{
    if (read_screen_row(reader, line) || read_preamble(reader, line)) {
        return true;
    }
    if (reader->suite == SUITE_OSU || reader->suite == SUITE_IMB) {
        return false;
    }
    if (reader->suite == SUITE_NONE && pattern_matches(COLUMN_NAMES, line)) {
        reader->has_column_names = true;
    }
    return read_file_row(reader, line);
}

void netpipe_check_sizes(table_t *table)
{
    if (!table->could_be_doubled || table->refusal != NULL) {
        return;
    }
    LIST_FOR_EACH (const point_t, point, table->points) {
        if (fmod(point->x, 2) == 1) {
            return;
        }
    }
    table->refusal = "NetPIPE's --bidir or -2, to judge by sizes that are all even (if it is not, "
                     "give what NetPIPE printed, or run it from 1 byte)";
}
