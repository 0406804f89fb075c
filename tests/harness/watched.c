#include "tests/harness/watched.h"

#include "support/files.h"

/* The runs share their log through /proc, whose files Orrery does not watch. */
void write_watched(const char *lines)
{
    write_text("s.yaml", arena_printf("platform: t3e\nprogram: ./watched\n"
                                      "args: ['%s', '${id}']\n"
                                      "ranks: 1\n%s\n",
                                      path_join("/proc/self/root", path_absolute(".")), lines));
    INSIST(g_file_test("watched", G_FILE_TEST_EXISTS) ||
           tree_copy(BUILD_FOLDER "/tests/programs/watched", "watched", NULL));
}

const char *take_log(void)
{
    const char *log = read_text("log");
    tree_remove("log", NULL);
    return log;
}

bool have_same_reports(const char *folder, const char *other)
{
    return *read_text(path_join(folder, "report.html")) != '\0' &&
           shell("diff -r -x runs -x kept -x orrery-tasks %s %s", arena_take(g_shell_quote(folder)),
                 arena_take(g_shell_quote(other)))
                   .status == 0;
}
