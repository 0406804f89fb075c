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

static int dispatch(int argc, char **argv, GError **error)
{
    GPtrArray *names = arena_list();
    for (const command_t *command = command_table; command->name != NULL; command++) {
        list_add(names, command->name);
    }
    int position = names_find(names, argv[0]);
    if (position < 0) {
        error_set(error, PLACE_NONE, "unknown command '%s'; %s", argv[0],
                  names_suggest(names, argv[0]));
        return EXIT_BAD_INPUT;
    }
    const command_t *command = &command_table[position];
    options_t options;
    if (!options_parse(argc - 1, argv + 1, command->options, &options, error)) {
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
static int act_as_mpiexec(int argc, char **argv, GError **error)
{
    const char *platform = g_getenv("ORRERY_PLATFORM");
    options_t options;
    if (!options_parse(argc - 1, argv + 1, EXEC_OPTIONS, &options, error)) {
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

static int act_as_orrery(int argc, char **argv, GError **error)
{
    if (argc < 2) {
        print_overview(stderr);
        return EXIT_BAD_INPUT;
    }
    if (g_strv_contains((const char *const[]){"--help", "-h", "help", NULL}, argv[1])) {
        print_overview(stdout);
        return EXIT_DONE;
    }
    if (strcmp(argv[1], "--version") == 0) {
        puts("orrery " ORRERY_VERSION);
        return EXIT_DONE;
    }
    return dispatch(argc - 1, argv + 1, error);
}

int main(int argc, char **argv)
{
    /* Only the character set follows the user's locale; numbers keep their decimal point. */
    setlocale(LC_CTYPE, "");
    /* A limit on file sizes is then an error like a full disk. */
    signal(SIGXFSZ, SIG_IGN);
    g_autoptr(GError) error = NULL;
    int status =
        (g_str_has_suffix(argv[0], "mpiexec") ? act_as_mpiexec : act_as_orrery)(argc, argv, &error);
    fflush(stdout);
    if (error != NULL) {
        fprintf(stderr, "orrery: %s\n", text_printable(error->message));
    }
    return status;
}
