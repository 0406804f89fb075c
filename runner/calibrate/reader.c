/* The output of the OSU and Intel MPI benchmarks and of NetPIPE. A file may hold several runs, with
 * anything in between: a heading starts a table, and rows of numbers join the last one. */
#include "runner/calibrate/table.h"
#include "support/arena.h"
#include "support/list.h"
#include "support/pattern.h"
#include "support/source.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The labels that mpirun and srun can put before each line. */
#define RANK_TAG "^(\\[[^]]*\\](<stdout>:| )|\\s*\\d+: (?=#|\\s*[\\d#]|$))"
#define NETPIPE_LINE                                                                               \
    "^\\s*\\d+:\\s+([\\d.]+)\\s*(\\w+)\\s+\\d+ times -->.* in\\s+([\\d.]+)\\s*(\\w*sec)"

#define LEAST_SECONDS 1e-12
#define MOST_SECONDS 1e4

/* In the names of both suites, with all but letters removed. */
static const char *const ops[][2] = {{"^(latency|pingpong)$", OP_PINGPONG},
                                     {"^bandwidth$", OP_STREAM},
                                     {"^bidirectionalbandwidth$", OP_BOTH_WAYS},
                                     {"^sendrecv$", "sendrecv"},
                                     {"^barrier(latency)?$", "barrier"},
                                     {"^(bcast|broadcastlatency)$", "bcast"},
                                     {"^reduce(latency)?$", "reduce"},
                                     {"^allreduce(latency)?$", "allreduce"},
                                     {"^gather(latency)?$", "gather"},
                                     {"^scatter(latency)?$", "scatter"},
                                     {"^allgather(latency)?$", "allgather"},
                                     {"^alltoall(personalizedexchangelatency)?$", "alltoall"}};

typedef struct reader {
    place_t place;
    const char *label;
    GPtrArray *tables, *unknown; /* the latter has names of benchmarks */
    table_t *table;              /* NULL between tables, and in one of an unknown benchmark */
    bool has_heading;            /* it is in a table, known or not */
    guint column;                /* of the values */
    double unit;
    bool has_sizes;
    guint rows_without_value;
} reader_t;

static GPtrArray *words_of(const char *line, const char *separators)
{
    g_auto(GStrv) parts = g_strsplit_set(line, separators, -1);
    GPtrArray *words = arena_list();
    for (char **part = parts; *part != NULL; part++) {
        if (**part != '\0') {
            list_add(words, arena_text(*part));
        }
    }
    return words;
}

/* NaN if there is no such word, or it is no number. */
static double number_at(const GPtrArray *words, guint position)
{
    const char *word = position < words->len ? words->pdata[position] : "";
    char *end = NULL;
    word = pattern_replace("^(\\d+),(?!\\d{3}$)(?=\\d+$)", word, "\\1."); /* a decimal comma */
    double number = g_ascii_strtod(word, &end);
    return end != word && *end == '\0' && isfinite(number) ? number : NAN;
}

static table_t *new_table(const reader_t *reader, const char *op)
{
    table_t *table = ARENA_NEW(table_t);
    *table =
        (table_t){.place = reader->place, .label = reader->label, .op = op, .points = arena_list()};
    list_add(reader->tables, table);
    return table;
}

static void start_table(reader_t *reader, const char *name)
{
    g_autoptr(GString) letters = g_string_new("");
    for (const char *at = name; *at != '\0'; at++) {
        g_string_append_len(letters, at, g_ascii_isalpha(*at) ? 1 : 0);
    }
    reader->table = NULL;
    reader->has_heading = true;
    for (size_t i = 0; i < G_N_ELEMENTS(ops) && reader->table == NULL; i++) {
        if (pattern_matches(ops[i][0], letters->str)) {
            reader->table = new_table(reader, ops[i][1]);
        }
    }
    if (reader->table == NULL) {
        names_add(reader->unknown, name);
        return;
    }
    reader->has_sizes = !table_is(reader->table, "barrier");
    reader->column = reader->has_sizes ? 1 : 0;
    reader->unit = table_has_rates(reader->table) ? 1e6 : 1e-6;
}

/* Older releases' MB are 2^20 bytes, so only times are read. */
static void read_imb_columns(reader_t *reader, const char *line)
{
    GPtrArray *names = words_of(line, " \t;");
    if (!reader->has_heading && names_contain(names, "t[usec]")) {
        start_table(reader, "PingPong");
    }
    int column = MAX(names_find(names, "t[usec]"), names_find(names, "t_avg[usec]"));
    reader->column = (guint)MAX(column, 0);
    reader->table = column > 0 ? reader->table : NULL;
}

static bool read_heading(reader_t *reader, const char *line)
{
    const GPtrArray *run = pattern_groups("^#+ *run: *(?:.*/)?(.+)", line);
    const GPtrArray *title = pattern_groups(
        "^# *(?|OSU MPI(?:-\\w+)? (.*) Test|OSU (.*) Test|Benchmarking (\\S+))", line);
    const GPtrArray *processes = pattern_groups("^# *#processes *= *(\\d{1,7})\\b", line);
    const GPtrArray *columns = pattern_groups("^# *Size\\s+(Latency|Bandwidth) \\((us|MB/s)", line);
    if (run != NULL) {
        reader->label = run->pdata[1];
    }
    if (run != NULL || pattern_matches("^# *All processes entering", line)) {
        reader->table = NULL;
        reader->has_heading = false;
    } else if (title != NULL || (columns != NULL && !reader->has_heading)) {
        start_table(reader, (title != NULL ? title : columns)->pdata[1]);
    } else if (processes != NULL && reader->table != NULL) {
        reader->table->ranks = (int)strtol(processes->pdata[1], NULL, 10);
    } else if (pattern_matches("^#(bytes +#)?repetitions", line)) {
        read_imb_columns(reader, line);
    }
    return *line == '#';
}

static void add_netpipe_row(reader_t *reader, double bytes, double seconds)
{
    if (reader->table == NULL) {
        reader->table = new_table(reader, OP_PINGPONG);
    }
    table_add_row(reader->table, bytes, seconds);
}

static bool read_netpipe_screen(reader_t *reader, const char *line)
{
    const GPtrArray *groups =
        strstr(line, "times -->") != NULL ? pattern_groups(NETPIPE_LINE, line) : NULL;
    quantity_t size;
    quantity_t time;
    if (groups == NULL || !units_parse_unit(groups->pdata[2], &size) ||
        !units_parse_unit(groups->pdata[4], &time)) {
        return false;
    }
    add_netpipe_row(reader, number_at(groups, 1) * size.value, number_at(groups, 3) * time.value);
    return true;
}

/* Its files have no heading, and are known by a rate that agrees with the size and the time:
 * bytes, Mbps and seconds in release 3, and bytes, three Gbps and microseconds in release 5. */
static void read_netpipe_row(reader_t *reader, const GPtrArray *words)
{
    bool is_old = words->len == 3;
    double bytes = number_at(words, 0);
    double seconds = is_old ? number_at(words, 2) : 1e-6 * number_at(words, 4);
    double rate_unit = is_old ? 0x1p20 / 8 : 1e9 / 8;
    double rate = number_at(words, 1) * rate_unit;
    if ((is_old || words->len == 5) && bytes > 0 &&
        fabs(rate - bytes / seconds) <= 0.1 * rate + (is_old ? 0 : 0.001 * rate_unit)) {
        /* Release 3 rounds times to 10 ns, and its rate has the missing digits. */
        bool is_finer = is_old && fabs(bytes / rate - seconds) <= 5.01e-9;
        add_netpipe_row(reader, bytes, is_finer ? bytes / rate : seconds);
    }
}

static void read_line(reader_t *reader, char *line)
{
    if (read_netpipe_screen(reader, line)) {
        return;
    }
    const GPtrArray *tag = pattern_groups(RANK_TAG, line);
    line = g_strstrip(line + (tag != NULL ? strlen(tag->pdata[0]) : 0));
    if (read_heading(reader, line)) {
        return;
    }
    GPtrArray *words = words_of(line, reader->has_heading ? " \t;" : " \t");
    double first = number_at(words, 0);
    if (!reader->has_heading) {
        read_netpipe_row(reader, words);
    } else if (reader->table != NULL && !isnan(first)) {
        /* In place of its times a row may have a complaint, with numbers in it. */
        double value = isnan(number_at(words, 1)) && reader->column > 0
                           ? NAN
                           : number_at(words, reader->column);
        reader->rows_without_value += isnan(value) ? 1 : 0;
        table_add_row(reader->table, reader->has_sizes ? first : 0, value * reader->unit);
    } else if (reader->table != NULL && pattern_matches("^[\\d,.]+\\s+[\\d,.\\s]+$", line)) {
        reader->rows_without_value++;
    }
}

/* The fit would not end on numbers that are far beyond any machine's. */
static bool check_plausible(const table_t *table, GError **error)
{
    LIST_FOR_EACH (const point_t, point, table->points) {
        double seconds = table_has_rates(table) ? point->x / point->y : point->y;
        if (seconds < LEAST_SECONDS || seconds > MOST_SECONDS) {
            return FAIL_AT(error, table->place,
                           "in this table a message of %s takes %g s; check the row and its unit",
                           units_format((quantity_t){point->x, DIMENSION_SIZE}), seconds);
        }
    }
    return true;
}

static bool fail_for_want_of_tables(const reader_t *reader, GError **error)
{
    place_t place = {reader->place.file, reader->tables->len > 0 ? reader->place.line : 0};
    if (reader->unknown->len > 0) {
        return FAIL_AT(error, place,
                       "it holds only %s, which Orrery has no model of; give a ping-pong, a "
                       "stream or a collective, such as osu_latency's",
                       names_join(reader->unknown, ", "));
    }
    return FAIL_AT(error, place,
                   "the benchmark's heading is followed by no measurement; give its output as it "
                   "was printed, or run it again");
}

bool tables_read(const char *path, GPtrArray *tables, GPtrArray *notes, GError **error)
{
    const char *text = source_read(path, PLACE_NONE, error);
    if (text == NULL) {
        return false;
    }
    reader_t reader = {.place = {path, 0},
                       .label = arena_take(g_filename_display_basename(path)),
                       .tables = arena_list(),
                       .unknown = arena_list()};
    g_auto(GStrv) lines = g_strsplit(pattern_replace("\xc2\xa0", text, " "), "\n", -1);
    for (char **line = lines; *line != NULL; line++) {
        reader.place.line++;
        read_line(&reader, *line);
    }
    if (reader.tables->len == 0 && reader.unknown->len == 0 &&
        !table_read_columns(text, new_table(&reader, OP_PINGPONG), notes, error)) {
        return false;
    }
    guint known = tables->len;
    LIST_FOR_EACH (table_t, table, reader.tables) {
        table_merge_repeats(table);
        if (!check_plausible(table, error)) {
            return false;
        }
        if (table->points->len > 0) {
            list_add(tables, table);
        }
    }
    if (reader.rows_without_value > 0) {
        list_add(notes,
                 arena_printf("%s: skipped %u %s a measurement", path, reader.rows_without_value,
                              reader.rows_without_value == 1 ? "row without" : "rows without"));
    }
    if (reader.unknown->len > 0) {
        list_add(notes, arena_printf("%s: skipped %s, which Orrery has no model of", path,
                                     names_join(reader.unknown, ", ")));
    }
    return tables->len > known || fail_for_want_of_tables(&reader, error);
}
