#include "tests/harness/harness.h"

#include "support/files.h"

#include <CUnit/Basic.h>
#include <stdlib.h>
#include <unistd.h>

static CU_pSuite suite;
static const char *folder;
static const char *context = "";

static void enter_folder(void)
{
    folder = arena_take(g_dir_make_tmp("orrery-test-XXXXXX", NULL));
    context = "";
    g_setenv("PWD", folder, TRUE);
    if (chdir(folder) != 0) {
        g_error("cannot enter a scratch folder");
    }
}

static void leave_folder(void)
{
    tree_remove(folder, NULL);
}

void harness_add(const char *name, void (*test)(void))
{
    if (suite == NULL) {
        CU_initialize_registry();
        suite =
            CU_add_suite_with_setup_and_teardown("orrery", NULL, NULL, enter_folder, leave_folder);
    }
    CU_add_test(suite, name, test);
}

void harness_set_context(const char *text)
{
    context = text;
}

void harness_check(bool holds, const char *file, int line, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *what = holds ? NULL : g_strdup_vprintf(format, args);
    va_end(args);
    CU_assertImplementation(holds, (unsigned)line,
                            holds ? "" : arena_printf("%s\n%s", what, context), file, "", CU_FALSE);
}

void harness_check_near(double got, double wanted, double tolerance, const char *file, int line)
{
    harness_check(got == wanted || fabs(got - wanted) <= tolerance * fabs(wanted), file, line,
                  "got %.12g, wanted %.12g", got, wanted);
}

void harness_check_text(const char *got, const char *wanted, bool is_part, const char *file,
                        int line)
{
    bool holds = got != NULL && (is_part ? strstr(got, wanted) != NULL : strcmp(got, wanted) == 0);
    harness_check(holds, file, line, "got '%.2000s', wanted %s'%.2000s'",
                  got != NULL ? got : "(null)", is_part ? "it to hold " : "", wanted);
}

void harness_stop(const char *file, int line, const char *condition)
{
    CU_assertImplementation(CU_FALSE, (unsigned)line, arena_printf("%s\n%s", condition, context),
                            file, "", CU_TRUE);
    abort();
}

void write_text(const char *path, const char *text)
{
    INSIST(folder_create(arena_take(g_path_get_dirname(path)), NULL) &&
           file_write(path, text, NULL));
}

const char *read_text(const char *path)
{
    char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? arena_take(text) : "";
}

/* With an argument, only the test of that name runs. */
int main(int argc, char **argv)
{
    /* So that no test reaches a cluster that it has not started. */
    g_setenv("SLURM_CONF", "/dev/null", TRUE);
    CU_basic_set_mode(CU_BRM_VERBOSE);
    if (argc > 1) {
        CU_basic_run_test(suite, CU_get_test(suite, argv[1]));
    } else {
        CU_basic_run_tests();
    }
    return CU_get_number_of_failures() == 0 && CU_get_number_of_asserts() > 0 ? 0 : 1;
}
