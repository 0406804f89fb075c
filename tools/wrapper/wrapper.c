/* orrery-cc, orrery-cxx and orrery-fc: the system's compiler, with what Orrery needs added. The
 * build defines WRAPPER_COMPILER, WRAPPER_VARIABLE and WRAPPER_FLAGS for each language. */
#include "support/arena.h"
#include "support/install.h"
#include "support/list.h"
#include "support/printed.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* Each rank must be able to load a copy, liborrery stands in for PVM and MPICH, and CAPE's
 * translator needs files. */
#define DROPPED_ARGUMENTS                                                                          \
    "-pie -no-pie -static -static-pie -lpvm3 -lgpvm3 -lmpi -lmpich -lmpifort -lmpichfort "         \
    "-lmpicxx -lmpichcxx -pipe"

typedef struct command {
    GPtrArray *user_arguments;
    const char *query; /* -show and its relatives */
    bool for_cape, links, has_input, makes_library;
} command_t;

static bool is_one_of(const char *word, const char *words)
{
    return names_contain(names_split(words, " "), word);
}

static void add_words(GPtrArray *arguments, const char *words)
{
    list_extend(arguments, names_split(words, " "));
}

static command_t read_command(char **argv)
{
    command_t command = {.user_arguments = arena_list(), .links = true};
    for (char **word = argv + 1; *word != NULL; word++) {
        if (is_one_of(*word, "-show -showme --showme -showme:compile --showme:compile -showme:link "
                             "--showme:link -showme:executable -compile-info -link-info")) {
            command.query = *word;
        } else if (strcmp(*word, "--cape") == 0) {
            command.for_cape = true;
        } else if (!is_one_of(*word, DROPPED_ARGUMENTS)) {
            list_add(command.user_arguments, *word);
        }
        command.links = command.links && !is_one_of(*word, "-c -S -E -M -MM -r -fsyntax-only");
        command.makes_library = command.makes_library || strcmp(*word, "-shared") == 0;
        command.has_input =
            command.has_input || (*word)[0] != '-' || (*word)[1] == '\0' || (*word)[1] == 'l';
    }
    return command;
}

/* GCC runs each of its steps through the translator. The compiler then sees no comments, which are
 * what marks a fall through as meant. */
static void add_cape_flags(GPtrArray *arguments)
{
    list_add(arguments, arena_printf("-I%s", install_path("include/orrery/cape")));
    add_words(arguments, "-DORRERY_CAPE=1 -include cape_prelude.h -fopenmp -fno-inline-atomics "
                         "-Wno-implicit-fallthrough -no-integrated-cpp -wrapper");
    list_add(arguments, install_path("lib/orrery/cape-translate"));
}

static void add_compile_flags(GPtrArray *arguments, const command_t *command)
{
    list_add(arguments, arena_printf("-I%s", install_path("include/orrery")));
    add_words(
        arguments,
        "-DORRERY=1 -fPIC -fno-semantic-interposition -fstack-clash-protection" WRAPPER_FLAGS);
    if (command->for_cape) {
        add_cape_flags(arguments);
    }
}

static void add_link_flags(GPtrArray *arguments, const command_t *command)
{
    const char *libraries = install_path("lib");
    list_add(arguments, arena_printf("-L%s", libraries));
    list_add(arguments, arena_printf("-Wl,-rpath,%s", libraries));
    add_words(arguments, command->for_cape
                             ? "-Wl,--push-state,--no-as-needed -lorrery_cape -Wl,--pop-state -lm"
                             : "-Wl,--export-dynamic -lorrery -lm");
}

/* A library that can also be run, so that each rank can load a copy. Autoconf would take the
 * start file for one of Fortran's libraries if it were named with -l, and link it twice. */
static void add_executable_flags(GPtrArray *arguments)
{
    add_words(arguments, "-shared -Wl,--library=:Scrt1.o,-e,_start,-z,defs,-Bsymbolic-functions");
    list_add(arguments, arena_printf("-Wl,%s", install_path("lib/orrery/interpreter.o")));
}

static GPtrArray *full_command(const command_t *command)
{
    const char *compiler = g_getenv(WRAPPER_VARIABLE);
    bool links = command->links && (command->has_input || command->query != NULL);
    GPtrArray *arguments = arena_list();
    list_add(arguments, compiler != NULL && *compiler != '\0' ? compiler : WRAPPER_COMPILER);
    if (links && !command->makes_library && command->has_input && !command->for_cape) {
        add_executable_flags(arguments);
    }
    list_extend(arguments, command->user_arguments);
    add_compile_flags(arguments, command);
    if (links) {
        add_link_flags(arguments, command);
    }
    return arguments;
}

static void show(const command_t *command)
{
    GPtrArray *arguments =
        strstr(command->query, "showme:") != NULL ? arena_list() : full_command(command);
    if (g_str_has_suffix(command->query, ":compile")) {
        add_compile_flags(arguments, command);
    } else if (g_str_has_suffix(command->query, ":link")) {
        add_link_flags(arguments, command);
    } else if (g_str_has_suffix(command->query, ":executable")) {
        add_executable_flags(arguments);
    }
    for (guint i = 0; i < arguments->len; i++) {
        const char *word = arguments->pdata[i];
        arguments->pdata[i] = (void *)(strpbrk(word, " \t\n\"'$`\\;&|<>()*?") != NULL
                                           ? arena_take(g_shell_quote(word))
                                           : word);
    }
    puts(names_join(arguments, " "));
}

int main(int argc, char **argv)
{
    command_t command = read_command(argv);
    (void)argc;
    if (command.query != NULL) {
        show(&command);
        return printed_check(argv[0]) ? 0 : 1;
    }
    GPtrArray *arguments = full_command(&command);
    list_add(arguments, NULL);
    execvp(arguments->pdata[0], (char **)arguments->pdata);
    fprintf(stderr, "%s: cannot run %s: %s; install it, or name another in " WRAPPER_VARIABLE "\n",
            argv[0], (const char *)arguments->pdata[0], g_strerror(errno));
    return 1;
}
