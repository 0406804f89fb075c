#include "tools/orrery/run/script.h"

#include "support/arena.h"
#include "support/files.h"
#include "support/list.h"
#include "support/pattern.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define OUTSIDE "would start its command outside the emulator; "
#define SHELL_REMEDY                                                                               \
    "whose commands would run outside the emulator; give the MPI program that it starts, or run "  \
    "the script itself with Orrery's mpiexec on the PATH"

/* What follows the #!, or NULL. */
static const char *read_first_line(const char *path)
{
    FILE *file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "re") : NULL;
    if (file == NULL) {
        return NULL;
    }
    char line[PATH_MAX];
    bool has_line = fgets(line, sizeof line, file) != NULL;
    fclose(file);
    if (!has_line) {
        return NULL;
    }
    line[strcspn(line, "\r\n")] = '\0';
    char *start = line + (g_str_has_prefix(line, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0);
    return g_str_has_prefix(start, "#!") ? arena_text(g_strstrip(start + 2)) : NULL;
}

/* The command that env would start, with its name as written. NULL on error. */
static GPtrArray *read_after_env(const char *path, const char *rest, place_t place, GError **error)
{
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(pattern_replace("(?-i)^(-S|--split-string[= ])", rest, ""), NULL,
                            &words, NULL) ||
        words[0][0] == '-' || strchr(words[0], '=') != NULL) {
        return FAIL_NULL(error, place,
                         "the #! line of '%s' must give env only an interpreter and its options; "
                         "set any variables before the command",
                         path);
    }
    GPtrArray *command = arena_list();
    for (char **word = words; *word != NULL; word++) {
        list_add(command, arena_text(*word));
    }
    return command;
}

GPtrArray *script_read_command(const char *path, place_t place, GError **error)
{
    const char *line = read_first_line(path);
    if (line == NULL) {
        return arena_list();
    }
    /* As in Linux, all that follows the interpreter is one argument. */
    const char *name = arena_take(g_strndup(line, strcspn(line, " \t")));
    const char *rest = line + strlen(name) + strspn(line + strlen(name), " \t");
    GPtrArray *command = *rest != '\0' ? NAMES(name, rest) : NAMES(name);
    if (strcmp(path_name(name), "env") == 0) {
        command = read_after_env(path, rest, place, error);
    }
    if (command == NULL) {
        return NULL;
    }
    name = command->pdata[0];
    char *found = g_find_program_in_path(name);
    if (found == NULL && !script_is_shell(name)) {
        return FAIL_NULL(error, place,
                         "the #! line of '%s' names the interpreter '%s', which was not found; "
                         "correct the line, or give an interpreter before the script",
                         path, text_valid(name));
    }
    command->pdata[0] = (void *)(found != NULL ? arena_take(found) : name);
    return command;
}

bool script_is_shell(const char *path)
{
    return pattern_matches("^((r?ba|d?a|z|m?k|t?c|fi)?sh|busybox)$", path_name(path));
}

const char *script_describe_wrapper(const char *path)
{
    static const char *const wrappers[][2] = {
        {"^env$", OUTSIDE "give the program itself, and set the variables before the whole "
                          "command, with mpiexec's -x, or under a program's 'env'"},
        {"^(numactl|taskset|hwloc-bind|likwid-pin)$",
         OUTSIDE "give the program itself, and place its ranks with --threads and node.binding"},
        {"^(time|perf)$", OUTSIDE "give the program itself, and 'orrery exec' prints its time"},
        {"^(nice|nohup|stdbuf|timeout|setarch|xargs|[sl]trace|valgrind|gdb|srun|uv|(micro)?mamba)$",
         OUTSIDE "give the program itself"}};
    for (size_t i = 0; i < G_N_ELEMENTS(wrappers); i++) {
        if (pattern_matches(wrappers[i][0], path_name(path))) {
            return wrappers[i][1];
        }
    }
    return script_is_shell(path) ? "is a shell, " SHELL_REMEDY : NULL;
}

const char *script_describe_for_shell(const char *path)
{
    /* pyenv and its like put such a script on the PATH. */
    if (pattern_matches("^python[0-9.]*$", path_name(path))) {
        return "is a shell script that starts Python; give the interpreter itself, whose path is "
               "Python's sys.executable";
    }
    return "is a shell script, " SHELL_REMEDY;
}
