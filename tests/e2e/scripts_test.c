/* Interpreters, their scripts, and wrappers that cannot run. */
#include "support/files.h"
#include "tests/harness/commands.h"

#define INTERPRETER "$SOURCE/tests/programs/prebuilt/interpreter.c"
#define WITH_PATH "PATH=$PWD/bin:$PATH; "
#define EXEC WITH_PATH "orrery exec -p t3e -n 1 -- "

static void build_interpreter(void)
{
    INSIST(shell("mkdir bin && gcc -pie -fPIE -o bin/python " INTERPRETER).status == 0);
}

/* Or its complaint, if it fails. */
static const char *output_of(const char *command)
{
    ran_t ran = shell("%s", command);
    return ran.status == 0 ? ran.out : ran.err;
}

static void check_refused(const char *command, const char *message)
{
    ran_t ran = shell(EXEC "%s", command);
    CHECK_EQUAL(ran.status, 2);
    CHECK_HAS(ran.err, message);
}

UNLESS_SANITIZED(a_script_runs_as_its_interpreter)
{
    const char *python = path_absolute("bin/python");
    const char *const cases[][2] = {{arena_printf("#!%s\n", python), ""},
                                    {arena_printf("#! %s\t-u -B \n", python), "[-u -B]"},
                                    {"#!/usr/bin/env python\n", ""},
                                    {"#!/usr/bin/env -S python -u '-X dev'\n", "[-u][-X dev]"},
                                    {"\xef\xbb\xbf#!/usr/bin/env python\r\n", ""}};
    build_interpreter();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        write_text("a b", arena_printf("%sprint hi\n", cases[i][0]));
        CHECK_TEXT(output_of(EXEC "'./a b' x"), arena_printf("%shi(x)", cases[i][1]));
    }
    write_text("r.py", "#!/usr/bin/env python\nmpi\n");
    CHECK_TEXT(shell(WITH_PATH "orrery exec -p t3e -n 3 -- python r.py | grep -o . | sort").out,
               "0\n1\n2\n");
    CHECK_TEXT(shell(WITH_PATH "mpiexec -n 3 ./r.py | grep -o . | sort").out, "0\n1\n2\n");
    write_text("sub/s.py", "print sub\n");
    write_text("s.py", "print top\n");
    CHECK_TEXT(output_of(WITH_PATH "mpiexec python s.py : -wdir sub python s.py"), "topsub");
}

UNLESS_SANITIZED(a_scenarios_script_lies_beside_it_and_counts_for_reuse)
{
    static const char *const cases[][2] = {
        {"program: s.py, args: x", "one(x)"},
        {"program: python, args: -u s.py x", "[-u]one(x)"},
        {"program: python, args: s.py, inputs: s.py", "one"},
        {"programs: [{program: python, args: s.py, folder: .}]", "one"}};
    const char *run = WITH_PATH "orrery run study/s.yaml -o out 2>&1";
    build_interpreter();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        write_text("study/s.py", "#!/usr/bin/env python\nprint one\n");
        write_text("study/s.yaml", arena_printf("{platform: t3e, ranks: 1, %s}", cases[i][0]));
        CHECK_EQUAL(shell("%s", run).status, 0);
        CHECK_TEXT(read_text("out/runs/1/stdout.txt"), cases[i][1]);
        CHECK_HAS(shell("%s", run).out, "reusing");
        CHECK_LACKS(shell("sed -i s/one/two/ study/s.py; %s", run).out, "reusing");
        CHECK_HAS(read_text("out/runs/1/stdout.txt"), "two");
    }
    CHECK_HAS(shell(WITH_PATH "echo >>study/s.py; orrery run out -o again").out,
              "s.py has changed");
}

UNLESS_SANITIZED(an_interpreter_may_lie_in_a_library)
{
    write_text("main.c", "int run(int, char **); int main(int c, char **v) { return run(c, v); }");
    write_text("s.py", "mpi\n");
    CHECK_TEXT(output_of("gcc -shared -fPIC -Dmain=run -o libpython3.so " INTERPRETER " && "
                         "gcc main.c -L. -lpython3 -Wl,-rpath,$PWD && " EXEC "./a.out s.py"),
               "0");
}

TEST(a_wrapper_gets_told_what_to_run_instead)
{
    static const char *const scripts[][2] = {
        {"#!/bin/sh\r\n", "'./run' is a shell script"},
        {"#!/usr/bin/env bash\n", "give the MPI program that it starts"},
        {"#!/absent/zsh -e\n", "is a shell script"},
        {"#!/absent/python\n", "'/absent/python', which was not found"},
        {"#!\n", "which was not found"},
        {"#!/usr/bin/env\n", "must give env only an interpreter"},
        {"#!/usr/bin/env -S A=1 python\n", "set any variables before"},
        {"#!./run\n", "leads only to further scripts"},
        {"import mpi4py\n", "interpreter before the script"}};
    for (size_t i = 0; i < G_N_ELEMENTS(scripts); i++) {
        write_text("run", scripts[i][0]);
        INSIST(shell("chmod +x run").status == 0);
        check_refused("./run", scripts[i][1]);
    }
    check_refused("bash run", "is a shell, whose commands");
    check_refused("sh -c ./run", "mpiexec on the PATH");
    check_refused("env A=1 ./run", "set the variables before");
    check_refused("taskset 1 ./run", "node.binding");
    write_text("python3", "#!/bin/sh\n");
    check_refused("./python3 s.py", "sys.executable");
}

TEST(a_python_for_a_fixed_address_gets_a_remedy_without_a_compiler)
{
    write_text("main.c", "void Py_BytesMain(void) {} int main(void) { return 0; }");
    write_text("s.py", "#!/usr/bin/env python\n");
    INSIST(shell("mkdir bin && gcc -no-pie -rdynamic -o bin/python main.c").status == 0);
    check_refused("python s.py", "conda-forge");
    check_refused("./s.py", "the script's interpreter");
}
