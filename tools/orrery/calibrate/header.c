#include "tools/orrery/calibrate/header.h"

#include "support/arena.h"
#include "support/pattern.h"

#define WORD(pattern) "(?<![a-z])(" pattern ")(?![a-z])"

#define ROUND_TRIP WORD("rtt|round.?trip")
#define TIME "latenc|" WORD("lat|time") "|" ROUND_TRIP
#define RATE "bandwidth|throughput|" WORD("bw")
#define SPREAD WORD("std|stddev|stdev|sd|dev|deviation|err|error|var|variance|jitter")

#define OTHER_BENCHMARK                                                                            \
    WORD("bi.?(bw|dir\\w*)|multi|mbw|aggregate|total|elapsed|put|get|gpu|cuda|device|pingping|"    \
         "sendrecv|barrier|bcast|broadcast|(all)?(reduce|gather)|scatter|all.?to.?all")

/* The words that the heading of sizes may have, besides a unit. */
#define SIZE_WORDS WORD("(msg|message|buffer|data|payload|packet)?(size|length|len)?|in|n|of")

/* From the last word of "latency (us)", "time_us" or "MB/s". */
static quantity_t unit_in(const char *name)
{
    g_auto(GStrv) words = g_strsplit_set(name, " _()[]", -1);
    quantity_t unit = {1, DIMENSION_NONE};
    for (char **word = words; *word != NULL; word++) {
        /* "min" is a minimum, and single letters are mostly names. */
        if (!pattern_matches("^(min|[dfhmw])$", *word)) {
            units_parse_loose_unit(*word, &unit);
        }
    }
    return unit;
}

/* Each score is 0 for a column that cannot be the one, and higher the more plainly it says so. */
static int score_size(const char *name)
{
    dimension_t dimension = unit_in(name).dimension;
    if (!pattern_matches("size|length|^(\\w*[ _(#])?n?bytes?\\)?$", name) ||
        (dimension != DIMENSION_NONE && dimension != DIMENSION_SIZE)) {
        return 0;
    }
    if (pattern_matches("msg|message", name)) {
        return 3;
    }
    return pattern_matches("^\\W*(size|length|bytes?)", name) ? 2 : 1;
}

static int score_value(const char *name, bool is_named, dimension_t dimension)
{
    bool has_unit = unit_in(name).dimension == dimension;
    if ((!is_named && !has_unit) || pattern_matches(SPREAD, name)) {
        return 0;
    }
    int score = (has_unit ? 8 : 0) + (is_named ? 4 : 0);
    if (pattern_matches("avg|average|mean", name)) {
        return score + 3;
    }
    if (pattern_matches("median", name)) {
        return score + 2;
    }
    return score + (pattern_matches(WORD("min|max|minimum|maximum|p\\d+"), name) ? 0 : 1);
}

static int score_time(const char *name)
{
    return score_value(name, pattern_matches(TIME "|^t$", name), DIMENSION_TIME);
}

static int score_rate(const char *name)
{
    return score_value(name, pattern_matches(RATE, name), DIMENSION_BANDWIDTH);
}

static bool find_column(header_t *header, int (*score)(const char *), column_use_t *use)
{
    const char *rival = NULL;
    int best = 0;
    for (guint i = 0; i < header->row->filled; i++) {
        const char *name = sheet_cell(header->row, i);
        int points = use != &header->size && i == header->size.position ? 0 : score(name);
        if (points > best) {
            *use = (column_use_t){i, unit_in(name), name};
            best = points;
            rival = NULL;
        } else if (points == best && points > 0) {
            rival = name;
        }
    }
    if (rival != NULL) {
        header->complaint = arena_printf("either '%s' or '%s' could be the column to read; keep "
                                         "only one of them",
                                         use->heading, rival);
    }
    return best > 0;
}

/* Sizes without a unit are bytes, unless the heading has other words, as "size (doubles)" does. */
static bool counts_something_else(const column_use_t *size)
{
    return size->unit.dimension == DIMENSION_NONE &&
           !pattern_matches("bytes?\\)?$|[ _([][kmg]b?[])]?$", size->heading) &&
           pattern_matches("\\pL", pattern_replace(SIZE_WORDS, size->heading, ""));
}

bool header_read(const sheet_row_t *row, header_t *header)
{
    header_t found = {.row = row};
    if (!find_column(&found, score_size, &found.size)) {
        return false;
    }
    found.has_rates = !find_column(&found, score_time, &found.value);
    if (found.has_rates && !find_column(&found, score_rate, &found.value)) {
        return false;
    }
    const char *name = found.value.heading;
    found.is_round_trip = !found.has_rates && pattern_matches(ROUND_TRIP, name) &&
                          !pattern_matches("half|/ ?2|one.?way", name);
    if (counts_something_else(&found.size)) {
        found.complaint = arena_printf("'%s' may not be the size of a message in bytes; if it is, "
                                       "call that column 'bytes'",
                                       found.size.heading);
    } else if (pattern_matches(OTHER_BENCHMARK, name)) {
        found.complaint = arena_printf("'%s' does not name one message's time in a ping-pong, or "
                                       "one stream's rate; if it is that, call it 'latency' or "
                                       "'bandwidth', with its unit",
                                       name);
    }
    *header = found;
    return true;
}
