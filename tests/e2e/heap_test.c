/* Memory is timed alike whichever call gave it to the program, and lies at the same addresses. */
#include "tests/harness/commands.h"

#define CORE                                                                                       \
    "-p p.xml --set core.clock=1GHz --set cache.l1=32KiB --set cpu.memory_bandwidth=2GB/s "        \
    "--set memory.latency=150ns --set memory.fault_time=100us "
#define LINE_TIME 32e-9
#define FAULT_TIME 100e-6

typedef struct allocator {
    const char *stack, *header, *start, *end;
    const char *statement; /* sets p to BYTES of memory */
} allocator_t;

#define WITH_MPI "mpi-host", "mpi.h", "MPI_Init(0, 0); MPI_Win w", "MPI_Finalize()"

static const allocator_t with_malloc = {WITH_MPI, "p = malloc(BYTES)"};
static const allocator_t with_mpi = {WITH_MPI, "MPI_Alloc_mem(BYTES, MPI_INFO_NULL, &p)"};
static const allocator_t with_window = {
    WITH_MPI, "MPI_Win_allocate(BYTES, 1, MPI_INFO_NULL, MPI_COMM_SELF, &p, &w)"};
static const allocator_t with_shared_window = {
    WITH_MPI, "MPI_Win_allocate_shared(BYTES, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &p, &w)"};
static const allocator_t with_adlib = {
    "mpi-host", "adlib.h", "adlib_init(); adlib_group_t g = ADLIB_GRID(0)", "adlib_finalize()",
    "p = ADLIB_ARRAY(ADLIB_DOUBLE, g, adlib_block(BYTES / 8, g, 0)).data"};
static const allocator_t with_aplib = {"aplib", "aplib.h", "ap_init()", "", "p = ap_alloc(BYTES)"};

/* The blocks are too small for malloc() to map each by itself. The program reports the time for a
 * page from the first allocation to the end of the first sweep, and for a line in a later sweep. */
static void build(const allocator_t *allocator, int blocks)
{
    write_text(
        "a.c",
        arena_printf(
            "#include <%s>\n#include <orrery.h>\n#include <stdio.h>\n#include <stdlib.h>\n"
            "#include <time.h>\n"
            "enum { BYTES = 96 << 10, BLOCKS = %d };\n"
            "static volatile char *blocks[BLOCKS];\n"
            "static double now(void) { struct timespec t; clock_gettime(CLOCK_MONOTONIC, &t);\n"
            "  return t.tv_sec + 1e-9 * t.tv_nsec; }\n"
            "static double sweep(void) { for (int b = 0; b < BLOCKS; b++)\n"
            "  for (int i = 0; i < BYTES; i += 64) blocks[b][i]; return now(); }\n"
            "int main(void) { %s; double start = now();\n"
            "  for (int b = 0; b < BLOCKS; b++) { void *p; %s; blocks[b] = p; }\n"
            "  double first = sweep(), line = (sweep() - first) / (BLOCKS * BYTES / 64);\n"
            "  orrery_metric(\"page\", (first - start) / (BLOCKS * BYTES / 4096), \"s\", "
            "ORRERY_MAX);\n"
            "  orrery_metric(\"least\", line, \"s\", ORRERY_MIN);\n"
            "  orrery_metric(\"most\", line, \"s\", ORRERY_MAX);\n"
            "  printf(\"%%p %%p\\n\", blocks[0], stdout); %s; }\n",
            allocator->header, blocks, allocator->start, allocator->statement, allocator->end));
    INSIST(shell("orrery-cc -O2 -o a a.c").status == 0);
}

static void sweep_blocks_of(const allocator_t *allocator)
{
    write_cluster(1, "");
    build(allocator, 100);
    exec_ok(CORE "-s %s -n 1 ./a", allocator->stack);
}

UNLESS_SANITIZED(memory_from_mpi_and_adlib_misses_the_cache_and_costs_page_faults)
{
    const allocator_t *allocators[] = {&with_malloc, &with_mpi, &with_window, &with_adlib};
    for (size_t i = 0; i < G_N_ELEMENTS(allocators); i++) {
        sweep_blocks_of(allocators[i]);
        CHECK_NEAR(value_of("most"), LINE_TIME, 0.05);
        CHECK_NEAR(value_of("page"), FAULT_TIME + 64 * LINE_TIME, 0.05);
    }
}

UNLESS_SANITIZED(memory_from_aplib_misses_the_cache)
{
    sweep_blocks_of(&with_aplib);
    CHECK_NEAR(value_of("most"), LINE_TIME, 0.05);
}

UNLESS_SANITIZED(a_shared_window_misses_the_cache_and_no_rank_pays_for_the_others_pages)
{
    write_cluster(1, "core='2'");
    build(&with_shared_window, 100);
    exec_ok(CORE "--set memory.bandwidth=1000GB/s -n 2 --ppn 2 ./a");
    CHECK_NEAR(value_of("least"), LINE_TIME, 0.05);
    CHECK_NEAR(value_of("page"), 64 * LINE_TIME, 0.2);
}

/* There are more ranks than heaps, so some share one. */
UNLESS_SANITIZED(every_rank_of_many_misses_the_cache)
{
    write_cluster(1200, "");
    build(&with_malloc, 2);
    exec_ok(CORE "-n 1200 ./a");
    CHECK_NEAR(value_of("least"), LINE_TIME, 0.1);
}

/* Without counting, the program's blocks lie among the emulator's. Two series run side by side,
 * so that the host's timing varies. */
TEST(addresses_repeat_without_counting_too)
{
    build(&with_mpi, 1);
    ran_t ran = shell("series() { for i in $(seq 25); do orrery exec -p t3e -n 2 --set "
                      "cpu.model=none ./a 2>&1 | grep ^0x; done; }; "
                      "(series & series) | sort -u | wc -l");
    CHECK_TEXT(ran.out, "2\n"); /* a line for each rank */
}
