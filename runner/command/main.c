#include "runner/command/command.h"
#include "support/arena.h"
#include "support/grid.h"
#include "support/list.h"

#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

#define MPIEXEC_PLATFORM "qsnet2"

static void print_overview(FILE *stream)
{
    fputs("Orrery runs parallel programs on an emulated cluster.\n\nUsage: orrery COMMAND ...\n\n",
          stream);
    for (const command_t *command = command_table; command->name != NULL; command++) {
        fprintf(stream, "  %-11s%s\n", command->name, command->summary);
    }
    fputs("\nStart with 'orrery run tour'. 'orrery COMMAND --help' gives a command's options.\n"
          "Exit status: 0 done; 1 a run or a claim failed; 2 bad usage or input.\n",
          stream);
}

/* NULL on error. */
static const command_t *find_command(const char *name, GError **error)
{
    GPtrArray *names = arena_list();
    for (const command_t *command = command_table; command->name != NULL; command++) {
        if (strcmp(command->name, name) == 0) {
            return command;
        }
        list_add(names, command->name);
    }
    error_set(error, PLACE_NONE, "unknown command '%s'; %s", name, names_suggest(names, name));
    return NULL;
}

static int dispatch(char **words, GError **error)
{
    const command_t *command = find_command(words[0], error);
    options_t options;
    if (command == NULL || !options_parse(command, words + 1, &options, error)) {
        return EXIT_BAD_INPUT;
    }
    if (options.help) {
        printf("Usage: orrery %s %s\n\n%s.\n\n%s", command->name, command->usage, command->summary,
               command->details);
        return EXIT_DONE;
    }
    return command->carry_out(&options, error);
}

/* Under the name mpiexec, for build systems and scripts, exec has defaults and no summary. */
static int act_as_mpiexec(char **words, GError **error)
{
    const char *platform = g_getenv("ORRERY_PLATFORM");
    options_t options;
    if (!options_parse(find_command("exec", NULL), words, &options, error)) {
        return EXIT_BAD_INPUT;
    }
    if (options.help || options.operands->len == 0) {
        puts("Usage: mpiexec [-n RANKS] [options of 'orrery exec'] PROGRAM [ARG]...\n\n"
             "The platform is that of -p, or else $ORRERY_PLATFORM, or else " MPIEXEC_PLATFORM ".");
        return options.help ? EXIT_DONE : EXIT_BAD_INPUT;
    }
    if (options.platform == NULL) {
        options.platform = platform != NULL && *platform != '\0' ? platform : MPIEXEC_PLATFORM;
    }
    options.ranks = options.ranks != NULL ? options.ranks : "1";
    options.is_quiet = true;
    return command_exec(&options, error);
}

static int act_as_orrery(char **words, GError **error)
{
    if (words[0] == NULL) {
        print_overview(stderr);
        return EXIT_BAD_INPUT;
    }
    if (g_strv_contains((const char *const[]){"--help", "-h", "help", NULL}, words[0])) {
        print_overview(stdout);
        return EXIT_DONE;
    }
    if (strcmp(words[0], "--version") == 0) {
        puts("orrery " ORRERY_VERSION);
        return EXIT_DONE;
    }
    return dispatch(words, error);
}

int main(int argc, char **argv)
{
    (void)argc;
    /* Only the character set follows the user's locale; numbers keep their decimal point. */
    setlocale(LC_CTYPE, "");
    /* A limit on file sizes is then an error like a full disk. */
    signal(SIGXFSZ, SIG_IGN);
    g_autoptr(GError) error = NULL;
    int status =
        (g_str_has_suffix(argv[0], "mpiexec") ? act_as_mpiexec : act_as_orrery)(argv + 1, &error);
    fflush(stdout);
    if (error != NULL) {
        fprintf(stderr, "orrery: %s\n", text_printable(error->message));
    }
    return status;
}
