#include "tests/harness/commands.h"

#include <sys/wait.h>

static ran_t run_command(const char *command)
{
    const char *argv[] = {"/bin/sh", "-c", command, NULL};
    g_auto(GStrv) environment = g_get_environ();
    environment = g_environ_setenv(environment, "PATH",
                                   arena_printf("%s/bin:%s", BUILD_FOLDER, g_getenv("PATH")), TRUE);
    environment = g_environ_setenv(environment, "PROGRAMS", BUILD_FOLDER "/tests/programs", TRUE);
    environment = g_environ_setenv(environment, "SOURCE", SOURCE_FOLDER, TRUE);
    char *out = NULL;
    char *err = NULL;
    int status = 0;
    INSIST(
        g_spawn_sync(NULL, (char **)argv, environment, 0, NULL, NULL, &out, &err, &status, NULL));
    ran_t ran = {WIFEXITED(status) ? WEXITSTATUS(status) : -1, arena_take(out), arena_take(err)};
    harness_set_context(arena_printf("     after: %s\n     status %d: %.1500s%.1500s", command,
                                     ran.status, ran.err, ran.out));
    /* A sanitizer's finding must not pass for an expected failure. */
    CHECK(strstr(ran.err, "runtime error:") == NULL &&
          strstr(ran.err, "ERROR: AddressSanitizer") == NULL);
    return ran;
}

ran_t shell(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *command = g_strdup_vprintf(format, args);
    va_end(args);
    return run_command(command);
}

void exec_ok(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *arguments = g_strdup_vprintf(format, args);
    va_end(args);
    CHECK_EQUAL(shell("rm -rf out; orrery exec -o out %s", arguments).status, 0);
}

ran_t run_scenario(const char *yaml, const char *options)
{
    write_text("s.yaml", yaml);
    return shell("orrery run s.yaml -o out --fresh %s", options);
}

double value_where(const char *row_text, const char *metric)
{
    g_auto(GStrv) rows = g_strsplit(read_text("out/results.csv"), "\n", -1);
    for (char **row = rows; *row != NULL; row++) {
        g_auto(GStrv) cells = g_strsplit(*row, ",", -1);
        guint count = g_strv_length(cells);
        if (count > 3 && strstr(*row, row_text) != NULL && strcmp(cells[count - 3], metric) == 0) {
            return g_ascii_strtod(cells[count - 2], NULL);
        }
    }
    return NAN;
}

double value_of(const char *metric)
{
    return value_where("", metric);
}

double explained(const char *start)
{
    ran_t ran = shell("grep \"^1,%s\" out/explain.csv | "
                      "awk -F, '{sum += $(NF-1)} END {printf \"%%.15g\", sum}'",
                      start);
    return g_ascii_strtod(ran.out, NULL);
}

void write_cluster(int hosts, const char *attributes)
{
    write_text("p.xml",
               arena_printf("<platform version='4.1'><zone id='z' routing='Full'>\n"
                            "<cluster id='c' prefix='n' suffix='' radical='0-%d' speed='1Gf'\n"
                            "  bw='1GBps' lat='1us' %s/></zone></platform>\n",
                            hosts - 1, attributes));
}

const char *complaints_of_runs(void)
{
    return shell("cat out/runs/*/stderr.txt | grep -v 'ASan is ignoring\\|False positive\\|For "
                 "details'")
        .out;
}

void build_device(const char *edit)
{
    INSIST(
        shell("sed '%s' $SOURCE/examples/pull.c >mine.c && orrery-cc -O1 -shared -o mine.so mine.c",
              edit)
            .status == 0);
}
