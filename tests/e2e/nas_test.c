/* The NAS programs verify, and their skeletons cannot be told from them. */
#include "tests/harness/commands.h"

#define KERNELS "ep, cg, mg, ft, is, adi"

/* Arithmetic is several times slower under the sanitizers. */
#ifdef __SANITIZE_ADDRESS__
static const bool is_sanitized = true;
#else
static const bool is_sanitized = false;
#endif

static const char *mpi_stacks(void)
{
    ran_t ran = shell("orrery list stacks | awk '$1 ~ /^(mpi-.*|smpi)$/ {printf \"%%s, \", $1}'");
    CHECK_HAS(ran.out, "mpi-host, ");
    CHECK_HAS(ran.out, "smpi, ");
    return ran.out;
}

static int count_rows(const char *text)
{
    return (int)g_ascii_strtod(shell("grep -c '%s' out/results.csv", text).out, NULL);
}

/* Returns the number of runs. The usual figures would take longer than most of them. */
static int run_all(const char *entries)
{
    ran_t ran = run_scenario(
        arena_printf("{platform: qsnet, figures: {x: ranks, y: time}, %s}", entries), "");
    CHECK_EQUAL(ran.status, 0);
    return count_rows(",elapsed,");
}

/* The rows of one mode that do not tell the modes apart, without their run's number. */
static const char *rows_of(const char *mode)
{
    return shell("grep -v -e ,verified, -e ',skeleton,[01],$' out/results.csv | "
                 "sed -n 's/^[0-9]*,\\(.*\\),%s,/\\1,/p'",
                 mode)
        .out;
}

static void check_both_modes(const char *entries)
{
    int runs = run_all(arena_printf("%s, params: {mode: [real, skeleton]}", entries));
    CHECK(runs > 0);
    CHECK_EQUAL(2 * count_rows(",real,verified,1,"), runs);
    CHECK_EQUAL(2 * count_rows(",verified,"), runs);
    CHECK_EQUAL(2 * count_rows(",real,skeleton,0,"), runs);
    CHECK_EQUAL(2 * count_rows(",skeleton,skeleton,1,"), runs);
    const char *real = rows_of("real");
    CHECK_HAS(real, ",time,");
    CHECK_HAS(real, ",messages,");
    CHECK_HAS(real, ",bytes,");
    CHECK_TEXT(rows_of("skeleton"), real);
}

TEST(class_s_verifies_on_every_stack_and_skeletons_match)
{
    check_both_modes(arena_printf("app: [%s], stack: [%s], ranks: 4",
                                  is_sanitized ? "mg, is" : KERNELS, mpi_stacks()));
}

/* On 32 ranks, most of MG's are idle on the coarse levels. */
TEST(other_grids_verify_and_skeletons_match)
{
    check_both_modes("cases: [{app: ep, ranks: 7}, {app: cg, ranks: 2}, {app: mg, ranks: 32}, "
                     "{app: mg, ranks: 1}, {app: ft, ranks: 2}, {app: is, ranks: 16}, "
                     "{app: adi, ranks: 16}]");
}

/* FT has more ranks than planes. */
UNLESS_SANITIZED(class_w_verifies)
{
    run_all("params: {class: W}, cases: [{app: ep, ranks: 1}, {app: cg, ranks: 1}, "
            "{app: mg, ranks: 2}, {app: ft, ranks: 64}, {app: is, ranks: 1}, "
            "{app: adi, ranks: 2}]");
    CHECK_EQUAL(count_rows(",verified,1,"), 6);
}

TEST(a_wrong_result_fails_the_run)
{
    write_text("faulty.c", "#include <mpi.h>\n"
                           "int MPI_Allreduce(const void *from, void *to, int count,\n"
                           "                  MPI_Datatype type, MPI_Op op, MPI_Comm comm)\n"
                           "{ return PMPI_Allreduce(from, to, count, type, MPI_MAX, comm); }\n");
    INSIST(shell("cd $SOURCE/smpi_apps && orrery-cc -o $OLDPWD/mg $OLDPWD/faulty.c app.c app_mpi.c "
                 "nas/nas.c nas/mg.c nas/mg_level.c nas/box.c -lm")
               .status == 0);
    ran_t ran = shell("orrery exec -p qsnet -n 2 -- ./mg --class=s --mode=real");
    CHECK_EQUAL(ran.status, 1);
    CHECK_HAS(ran.err, "verification failed: the error in the residual's norm");
}

TEST(traffic_and_rates_follow_the_layouts)
{
    run_all("app: [" KERNELS "], stack: mpi-host, ranks: 2, params: {class: A, mode: skeleton}");
    /* One untimed iteration and 15 more, each with 26 products and 53 sums, and a barrier. */
    CHECK_EQUAL(value_where(",cg,", "messages"), 2 * (16 * (26 * 2 + 53) + 1));
    /* Two transforms forward and six back, in which half of the points change ranks. */
    CHECK_NEAR(value_where(",ft,", "bytes"), 8 * 16.0 * 256 * 256 * 128 / 2, 1e-5);
    CHECK_NEAR(value_where(",is,", "bytes"), 11 * 4.0 * (1 << 23) / 2, 1e-2);
    /* Each line along z has two ends in the faces, and one in each sweep. */
    CHECK_EQUAL(value_where(",adi,", "bytes"), 50 * 64 * 64 * (2 * 40 + 240 + 40));
    CHECK_NEAR(value_where(",ep,", "rate") * value_where(",ep,", "elapsed"), 0x1p29, 1e-9);
    CHECK_NEAR(value_where(",mg,", "rate") * value_where(",mg,", "elapsed"), 58 * 4 * 0x1p24, 1e-9);
}

TEST(declared_flops_are_near_the_official_counts)
{
    run_all("app: [cg, mg, ft, adi], ranks: 1, params: {class: B, mode: skeleton}, "
            "set: {cpu.speed: 1Gflop/s, cpu.memory_bandwidth: unlimited}");
    static const char *const apps[] = {",cg,", ",mg,", ",ft,", ",adi,"};
    for (size_t i = 0; i < G_N_ELEMENTS(apps); i++) {
        CHECK_NEAR(value_where(apps[i], "rate"), 1e9, 0.05);
    }
}

TEST(unusable_numbers_of_ranks_are_refused_before_any_run)
{
    static const char *const cases[][2] = {
        {"app: cg\nranks: 6",
         "cg needs a number of ranks that is a power of two, not 6; use 4 or 8"},
        {"app: [ep, adi]\nranks: [2, 9]", "adi needs a number of ranks that is a power of two"},
        {"app: ep\nranks: 257", "ep cannot divide class s among 257 ranks; use at most 256"},
        {"app: is\nranks: 256\nparams: {class: [W, S]}",
         "class s among 256 ranks; use at most 128"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        write_text("s.yaml", arena_printf("platform: qsnet\n%s\n", cases[i][0]));
        ran_t ran = shell("orrery check s.yaml");
        CHECK_EQUAL(ran.status, 2);
        CHECK_HAS(ran.err, "s.yaml:3");
        CHECK_HAS(ran.err, cases[i][1]);
    }
}
