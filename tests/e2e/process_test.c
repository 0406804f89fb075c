/* Each rank is a process of its own, on the emulated machine. */
#include "tests/harness/commands.h"

#define EXEC "orrery exec -p p.xml -n 4 --ppn 2 "
#define PROCESS " $PROGRAMS/process "

/* The first is translated, and the system calls of the second are trapped. */
static void check_parts(const char *parts)
{
    static const char *const models[] = {"counted", "none"};
    write_cluster(2, "core='2'");
    for (size_t i = 0; i < G_N_ELEMENTS(models); i++) {
        ran_t ran = shell("GIVEN=a:b HOSTNAME=host " EXEC
                          "--set cpu.model=%s --set timeout=60s" PROCESS "%s",
                          models[i], parts);
        CHECK_EQUAL(ran.status, 0);
        CHECK_HAS(ran.err, "checks");
    }
}

TEST(the_c_library_and_the_environment_are_each_ranks_own)
{
    check_parts("state");
}

TEST(so_are_descriptors_locks_and_children)
{
    check_parts("descriptors");
    check_parts("children");
    check_parts("helpers");
}

TEST(so_are_signals_and_their_timers)
{
    check_parts("signals timers");
}

TEST(so_is_any_library_that_it_opens)
{
    write_text("plain.c",
               "static int kept = -1;\n"
               "int exchange(int value) { int had = kept; kept = value; return had; }\n");
    write_text("lazy.c", "void undefined(void);\nvoid unused(void) { undefined(); }\n");
    write_cluster(2, "core='2'");
    for (int is_counted = 0; is_counted < 2; is_counted++) {
        INSIST(shell("gcc -shared -fPIC -o plain.so plain.c && gcc -shared -fPIC -Wl,-z,lazy -o "
                     "lazy.so plain.c lazy.c && sed s/-1/-2/ plain.c | gcc -shared -fPIC -o "
                     "newer.so -xc -")
                   .status == 0);
        exec_ok("-p p.xml -n 4 --ppn 2 --set cpu.model=%s" PROCESS "opened",
                is_counted ? "counted" : "none");
    }
}

TEST(names_clocks_and_timeouts_are_the_emulated_machines)
{
    check_parts("names clocks timeouts");
}

TEST(lines_that_are_written_in_pieces_stay_whole)
{
    write_cluster(2, "core='2'");
    CHECK_TEXT(shell(EXEC PROCESS "pieces 2>&1 | grep '^[0-9]' | sort").out,
               "000\n111\n222\n333\n");
}

static const char *entropy(const char *options)
{
    return shell(EXEC "%s" PROCESS "entropy | sort -u", options).out;
}

TEST(entropy_follows_the_seed_and_differs_by_rank)
{
    write_cluster(2, "core='2'");
    const char *first = entropy("");
    g_auto(GStrv) lines = g_strsplit(first, "\n", -1);
    CHECK_EQUAL(g_strv_length(lines), 4 * 6 + 1);
    CHECK_TEXT(entropy("--set cpu.model=none"), first);
    const char *other = entropy("--set seed=2");
    for (char **line = lines; *line != NULL && **line != '\0'; line++) {
        CHECK_LACKS(other, *line);
    }
}

UNLESS_SANITIZED(so_does_the_random_device_of_cxx)
{
    write_text("a.cpp", "#include <mpi.h>\n#include <cstdio>\n#include <random>\n"
                        "int main() { MPI_Init(0, 0); printf(\"%u\\n\", std::random_device()());\n"
                        "return MPI_Finalize(); }\n");
    INSIST(shell("orrery-cxx a.cpp").status == 0);
    static const char *const models[] = {"counted", "none"};
    for (size_t i = 0; i < G_N_ELEMENTS(models); i++) {
        const char *run =
            arena_printf("orrery exec -p t3e -n 2 --set cpu.model=%s ./a.out", models[i]);
        const char *first = shell("%s", run).out;
        CHECK(strlen(first) > 4);
        CHECK_TEXT(shell("%s", run).out, first);
    }
}

TEST(the_limit_on_files_is_for_each_rank_until_the_hosts_is_met)
{
    CHECK_EQUAL(shell("ulimit -Sn 64; orrery exec -p t3e -n 128" PROCESS "one-file").status, 0);
    ran_t ran = shell("ulimit -n 100; orrery exec -p t3e -n 128" PROCESS "one-file");
    CHECK_EQUAL(ran.status, 1);
    CHECK_HAS(ran.err, "raise 'ulimit -Hn'");
}

TEST(a_rank_cannot_become_another_program)
{
    write_text("a.c", "#include <mpi.h>\n#include <unistd.h>\n"
                      "int main(int c, char **v) { MPI_Init(&c, &v);\n"
                      "return execv(\"absent\", v) + execv(\"/bin/true\", v); }\n");
    ran_t ran = shell("orrery-cc a.c && orrery exec -p t3e -n 2 ./a.out");
    CHECK_EQUAL(ran.status, 2);
    CHECK_HAS(ran.err, "rank 0 would replace itself by '/bin/true'");
}
