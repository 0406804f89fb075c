/* What the runner knows of the host, and tells a log. */
#include "tests/harness/harness.h"
#include "tools/orrery/run/memory.h"
#include "tools/orrery/run/progress.h"

#include <fcntl.h>
#include <unistd.h>

TEST(the_memory_budget_is_the_least_of_all_limits)
{
    CHECK(isinf(memory_available(".")));
    write_text("proc/meminfo", "MemTotal: 9000 kB\nMemAvailable:    8000 kB\n");
    CHECK_EQUAL(memory_available("."), 8000 * 1024);
    write_text("proc/self/cgroup", "4:memory:/old\n0::/job/step\n");
    write_text("sys/fs/cgroup/job/step/memory.max", "max\n");
    write_text("sys/fs/cgroup/job/memory.max", "7000\n");
    CHECK_EQUAL(memory_available("."), 7000);
    write_text("sys/fs/cgroup/memory/old/memory.limit_in_bytes", "6000\n");
    CHECK_EQUAL(memory_available("."), 6000);
}

TEST(a_log_gets_ever_fewer_lines_of_progress)
{
    int own = dup(STDERR_FILENO);
    INSIST(dup2(open("log", O_WRONLY | O_CREAT, 0666), STDERR_FILENO) >= 0);
    progress_t progress = progress_start(100);
    for (; progress.ended < 100; progress.ended++) {
        progress_show(&progress);
        progress.start_time -= 60;
    }
    dup2(own, STDERR_FILENO);
    g_auto(GStrv) lines = g_strsplit(read_text("log"), "\n", -1);
    CHECK_HAS(lines[0], "orrery: 1/100 runs, ");
    CHECK(g_strv_length(lines) > 10 && g_strv_length(lines) < 20);
}
