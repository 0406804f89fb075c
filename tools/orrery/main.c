#include "support/grid.h"
#include "support/printed.h"
#include "tools/orrery/command/command.h"
#include "tools/orrery/mpiexec/mpiexec.h"

#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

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

static int dispatch(char **words, GError **error)
{
    const command_t *command = command_find(words[0], error);
    options_t options;
    if (command == NULL || !options_parse(command, words, &options, error)) {
        return EXIT_BAD_INPUT;
    }
    if (options.help) {
        printf("Usage: orrery %s %s\n\n%s.\n\n%s", command->name, command->usage, command->summary,
               command->details);
        return EXIT_DONE;
    }
    return command->execute(&options, error);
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
    bool is_launcher = g_regex_match_simple("(mpiexec|mpirun|oshrun)$", argv[0], G_REGEX_RAW, 0);
    int status = is_launcher ? mpiexec_run(argv, &error) : act_as_orrery(argv + 1, &error);
    if (!printed_check("orrery") && status == EXIT_DONE) {
        status = EXIT_RUN_FAILED;
    }
    if (error != NULL) {
        fprintf(stderr, "orrery: %s\n", text_printable(error->message));
    }
    return status;
}
