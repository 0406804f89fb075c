/* Benchmark output as it comes. The numbers are made up. */
#include "runner/calibrate/table.h"
#include "tests/harness/harness.h"

static GPtrArray *notes;
static const char *complaint;

/* Each file gets a name of its own, since input is read only once. */
static GPtrArray *read_named(const char *name, const char *text)
{
    static int files;
    const char *path = arena_printf("%s-%c.txt", name, 'a' + files % 26);
    path = arena_printf("%.*s%s", files++ / 26, "zzz", path);
    g_autoptr(GError) error = NULL;
    GPtrArray *tables = arena_list();
    notes = arena_list();
    write_text(path, text);
    harness_set_context(text);
    bool is_read =
        tables_read(path, tables, notes, &error) && tables_place(tables, 0, 0, 16, &error);
    complaint = is_read ? "" : arena_text(error->message);
    return tables;
}

static const point_t *row_of(const table_t *table, guint position)
{
    INSIST(position < table->points->len);
    return table->points->pdata[position];
}

TEST(every_form_gives_the_same_pingpong)
{
    static const char *const forms[] = {
        "# OSU MPI Latency Test v5.6.3\n# Size          Latency (us)\n8    2.50\n2048    4.00\n",
        "WARNING: 2 ports are down\n\n# OSU MPI Latency Test v7.3\n# Size  Latency (us)\n# "
        "Datatype: MPI_CHAR.\n"
        "8 2.50\nmpirun: 1 more process has sent help\n2048 4.00\n",
        "[1,0]<stdout>:# OSU MPI-CUDA Latency Test v5\r\n[1,0]<stdout>:8  "
        "2.50\r\n[1,0]<stdout>:2048  4.00\r\n",
        "0: # OSU MPI Latency Test v5\n0: 8  2.50\n0: 2048  4.00\n",
        "# Size  Latency (us)\n8 2.5\n2048 4\n",
        "# Benchmarking PingPong \n# #processes = 2 \n#-----\n   #bytes #repetitions  t[usec]  "
        "Mbytes/sec\n"
        "   8  1000  2.50  3.05\n   2048  1000  4.00  488.28\n   4096  time-out.\n",
        "       8 24.414063   0.00000250\n    2048 3906.250000   0.00000400\n",
        "     8    0.026    0.020    0.030     2.50\n  2048    4.096    4.000    4.200     4.00\n",
        "Now starting the main loop\n  0:       8 bytes   3621 times -->     24.41 Mbps in       "
        "2.50 usec\n"
        "  1:    2048 bytes   3000 times -->   3906.25 Mbps in       4.00 usec\n",
        "size,time\n8,2.5e-6\n2048,4e-6\n",
        "8 2.5\n2048 4\n",
        "\xef\xbb\xbfOur cluster;;\n;;\nrun;Size (bytes);Latency "
        "(\xc2\xb5s)\n1;8;2,5\n2;2.048;4\n;;\n",
        "\"message_size\",\"min_us\",\"avg_us\"\n\"8\",\"2\",\"2.5\"\n\"2,048\",\"3\",\"4\"\n",
        "bytes\tround trip [ns]\n2048\t8000\n8\t5000\n",
        "# bytes  time (ms)\n8  0.0025\n2048  0.004\n",
        "size (KiB),latency (us)\n0.008,2.5\n2.000,4.0\n",
        "bytes;ns\n8;2.500,0\n2\xc2\xa0"
        "048;4 000\n",
        "# OSU MPI Latency Test v5\n8;2,50\n2048\u00a0 4,00\n",
        "SIZE,LATENCY\n(B),(NS)\n8,2500\n2048,4000\n",
        "Quadrics latency\nbytes us\n8 2.5\n2048 4\n",
        "```csv\nbytes,us\n8,2.5\n2048,4\n```\n",
        "8B,2.5us\n2 KiB,4us\n",
        "bytes,usec\n8,2.4\n8,2.5\n8,90\n2048,4\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        GPtrArray *tables = read_named("form", forms[i]);
        CHECK_TEXT(complaint, "");
        INSIST(tables->len == 1);
        const table_t *table = tables->pdata[0];
        CHECK_TEXT(table->op, "pingpong");
        CHECK_EQUAL(table->points->len, 2);
        CHECK_EQUAL(row_of(table, 1)->x, 2048);
        CHECK_NEAR(row_of(table, 0)->y, 2.5e-6, 1e-6);
        CHECK_NEAR(row_of(table, 1)->y, 4e-6, 1e-6);
        CHECK_EQUAL(table->where, WHERE_BETWEEN_NODES);
    }
}

TEST(a_file_may_hold_several_runs_and_benchmarks)
{
    GPtrArray *tables = read_named(
        "joined", "#### run: results/intranode.out\n# Benchmarking PingPong\n#bytes #repetitions "
                  "t[usec] Mbytes/sec\n"
                  "0 1000 1.2 0\n# Benchmarking Exchange\n#bytes #repetitions t_min[usec] "
                  "t_max[usec] t_avg[usec]\n8 10 1 2 3\n"
                  "#### run: all_4nodes.out\n# Benchmarking Alltoall\n# #processes = 32\n"
                  "#bytes #repetitions t_min[usec] t_max[usec] t_avg[usec]\n0 1000 0.1 0.1 0.1\n8 "
                  "1000 5 9 7\n"
                  "64 out-of-mem.; needed X= 1.5 GB; use flag\n"
                  "# Benchmarking Barrier\n# #processes = 8\n#repetitions t_min[usec] t_max[usec] "
                  "t_avg[usec]\n1000 1 3 2\n"
                  "#### run: b\n# OSU MPI Bandwidth Test v5\n# Size Bandwidth (MB/s)\n1024 500\n");
    INSIST(tables->len == 4);
    const table_t **table = (const table_t **)tables->pdata;
    CHECK_EQUAL(table[0]->where, WHERE_WITHIN_NODE);
    CHECK_EQUAL(table[1]->points->len, 1);
    CHECK_NEAR(row_of(table[1], 0)->y, 7e-6, 1e-9);
    CHECK_EQUAL(table[1]->ppn, 8);
    CHECK_NEAR(row_of(table[2], 0)->y, 2e-6, 1e-9);
    CHECK_EQUAL(row_of(table[3], 0)->y, 5e8);
    CHECK_HAS(names_join(notes, "\n"), "skipped 1 row without a measurement");
    CHECK_HAS(names_join(notes, "\n"), "skipped Exchange");
}

TEST(no_row_is_skipped_without_a_note)
{
    read_named("gap", "Year,2004\nbytes,us\n8,2\nn/a,3\n64,4\n");
    INSIST(notes->len == 1);
    CHECK_HAS(notes->pdata[0], ".txt:4: skipped this row, since 'n/a' is not a number");
    read_named("gap", "# OSU MPI Latency Test v5\n8 2.5\n1,024 3.5\n");
    CHECK_HAS(names_join(notes, ""), "skipped 1 row");
}

TEST(a_row_of_zeros_does_not_make_a_table_netpipes)
{
    const GPtrArray *tables = read_named("zeros", "bytes MB/s us\n0 0 2\n2048 512 4\n");
    INSIST(tables->len == 1);
    CHECK_NEAR(row_of(tables->pdata[0], 1)->y, 4e-6, 1e-9);
}

TEST(a_pingpong_too_quick_for_a_network_was_within_a_node)
{
    const table_t *table = read_named("2nodes", "bytes,us\n8,0.3\n1024,0.5\n")->pdata[0];
    CHECK_EQUAL(table->where, WHERE_WITHIN_NODE);
    CHECK_EQUAL(table->ppn, 2);
    table = read_named("node1_node2", "bytes,us\n8,2\n1024,3\n")->pdata[0];
    CHECK_EQUAL(table->where, WHERE_BETWEEN_NODES);
}

TEST(a_last_row_that_was_cut_short_is_not_fitted)
{
    const char *rows = "bytes,us\n8,2\n100000,12\n200000,22\n400000,42\n800000,";
    for (int is_whole = 0; is_whole < 2; is_whole++) {
        table_t *table =
            read_named("cut", arena_printf("%s%s", rows, is_whole ? "82" : "8"))->pdata[0];
        table_drop_spikes(table);
        CHECK_EQUAL(table->points->len, 4 + is_whole);
    }
}

TEST(what_cannot_be_read_says_where_and_why)
{
    static const char *const cases[][2] = {
        {"", "found no measurements"},
        {"bytes,time (us)\n8,2\n16,fast\n", ".txt:3: a row needs a size and a time"},
        {"bytes,time (us)\n8,-2\n", ".txt:2: a measurement must be above zero"},
        {"size (kb),us\n1,2\n", "'KiB' (powers of 1024)"},
        {"bytes,s\n8,1e-6\n64,1e300\n", "a message of 64 B takes 1e+300 s"},
        {"8,0.002\n64,0.003\n", "could be in any unit"},
        {"bytes,bandwidth\n8,100\n", ".txt:2: give the unit in the header"},
        {"# OSU MPI Latency Test v5\n# Size Latency (us)\nSegmentation fault\n",
         "followed by no measurement"},
        {"# OSU MPI_Put Latency Test v5\n8 1.0\n", "which Orrery has no model of"},
        {"# OSU MPI Allreduce Latency Test v5\n8 1.0\n",
         ".txt:1: this allreduce table does not say on how many ranks"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        read_named("bad", cases[i][0]);
        CHECK_HAS(complaint, cases[i][1]);
    }
}
