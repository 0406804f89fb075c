/* The man pages. */
#include "config/params/params.h"
#include "tools/describe/describe.h"
#include "tools/orrery/command/command.h"
#include "tools/orrery/mpiexec/mpiexec.h"

#include <stdio.h>
#include <string.h>

enum {
    HELP_COLUMN = 19
};

/* As text, whatever it starts with. */
static void print_line(const char *text)
{
    g_autoptr(GString) line = g_string_new(text);
    g_string_replace(line, "\\", "\\e", 0);
    g_string_replace(line, "-", "\\-", 0);
    printf("\\&%s\n", line->str);
}

static void print_heading(const char *name, int section, const char *summary)
{
    g_autofree char *capitals = g_ascii_strup(name, -1);
    printf(".TH %s %d \"\" \"Orrery " ORRERY_VERSION "\" \"Orrery manual\"\n.SH NAME\n%s \\- %s\n",
           capitals, section, name, summary);
}

/* An option's help starts at HELP_COLUMN, on its own line or the next. Other lines are prose. */
static void print_details(const char *details)
{
    g_auto(GStrv) lines = g_strsplit(details, "\n", -1);
    for (char **line = lines; *line != NULL && **line != '\0'; line++) {
        size_t indent = strspn(*line, " ");
        bool is_prose = g_ascii_isupper((*line)[indent]) && g_ascii_islower((*line)[indent + 1]);
        if (indent >= HELP_COLUMN || is_prose) {
            fputs(indent < HELP_COLUMN ? ".PP\n" : "", stdout);
            print_line(*line + indent);
            continue;
        }
        bool is_alone = strlen(*line) <= HELP_COLUMN || (*line)[HELP_COLUMN - 1] != ' ' ||
                        (line[1] != NULL && strspn(line[1], " ") >= HELP_COLUMN &&
                         (*line)[HELP_COLUMN - 2] != ' ');
        g_autofree char *option = g_strndup(*line, is_alone ? strlen(*line) : HELP_COLUMN);
        puts(".TP\n.B");
        print_line(g_strstrip(option));
        if (!is_alone) {
            print_line(*line + HELP_COLUMN);
        }
    }
}

void describe_commands(void)
{
    print_heading("orrery", 1, "run parallel programs on an emulated cluster");
    puts(".SH SYNOPSIS\n.B orrery\n.IR COMMAND \" ...\"\n.br\n.B orrery \\-\\-version\n.br\n"
         ".B orrery\\-mpiexec\n[OPTION]... PROGRAM [ARG]...\n"
         ".SH DESCRIPTION\nOrrery runs MPI, SHMEM, PVM, OpenMP and Adlib programs on an emulated\n"
         "cluster, and draws figures of the results. Start with\n.BR \"orrery run tour\" .\n.PP\n"
         ".B orrery\\-mpiexec\nis\n.B orrery exec\nwithout the summary.");
    print_details(mpiexec_details);
    puts(".SH COMMANDS");
    for (const command_t *command = command_table; command->name != NULL; command++) {
        printf(".SS %s\n.B orrery %s\n", command->name, command->name);
        print_line(command->usage);
        puts(".PP");
        g_autofree char *summary = g_strconcat(command->summary, ".", NULL);
        print_line(summary);
        print_details(command->details);
    }
    puts(".SH EXIT STATUS\n0 when done; 1 if a run or a claim failed; 2 for bad usage or input;\n"
         "128 + N if interrupted by signal N.\n.B exec\npasses on the program's own.\n"
         ".SH ENVIRONMENT\n.TP\n.B ORRERY_PLATFORM\nThe platform of orrery\\-mpiexec.\n"
         ".SH FILES\nThese are under the folder that Orrery is installed in.\n"
         ".TP\n.I share/doc/orrery\nThe manual, and examples.\n"
         ".TP\n.I share/orrery\nThe shipped platforms and scenarios, and a JSON Schema of "
         "scenarios.\n"
         ".SH SEE ALSO\n.BR orrery\\-cc (1),\n.BR orrery\\-parameters (7)");
}

void describe_parameters(void)
{
    print_heading("orrery-parameters", 7, "what a scenario or \\-\\-set can change");
    puts(".SH DESCRIPTION\nA value has a unit, as in 340MB/s, 2.5us or 64KiB, or scales the\n"
         "platform's own value, as in x0.5. A default holds where the platform gives no value.\n"
         ".SH PARAMETERS");
    for (param_id_t id = 0; id < PARAM_CURRENT_COUNT; id++) {
        const setting_t *setting = &param_table[id].setting;
        g_autofree char *text = g_strdup_printf(
            "%s. Range: %s. Default: %s.", setting->help, setting_format_range(setting),
            setting->initial != NULL ? setting->initial : "in the platform's XML");
        printf(".TP\n.B %s\n", setting->name);
        print_line(text);
    }
    puts(".SH SEE ALSO\n.BR orrery (1)");
}
