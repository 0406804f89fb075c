/* Run by the build: generate MPI_H SPECIAL_C INCLUDE_FOLDER SOURCE_FOLDER
 *
 * Reads the constants and prototypes of mpi.h, and writes all that follows from them: the PMPI_
 * prototypes and aliases, the Fortran bindings that special.c does not have, mpif.h and the source
 * of the mpi module. */
#include <glib.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct outputs {
    GString *pmpi, *aliases, *bindings, *constants, *externals, *interfaces;
} outputs_t;

typedef struct function {
    const char *result, *name, *parameter_text;
    char **parameters;
    char *symbol; /* of the Fortran binding */
    bool is_special;
} function_t;

/* The pieces of one binding. */
typedef struct binding {
    GString *parameters, *lengths, *before, *arguments, *after;
    GString *dummies, *declarations;
} binding_t;

static bool matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, 0, 0);
}

static void add_item(GString *list, const char *format, ...) G_GNUC_PRINTF(2, 3);

static void add_item(GString *list, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_string_append(list, list->len > 0 ? ", " : "");
    g_string_append_vprintf(list, format, args);
    va_end(args);
}

static void bind_parameter(const binding_t *binding, const char *parameter, const char *name)
{
    if (strpbrk(parameter, "*[") == NULL) {
        add_item(binding->parameters, "const %.*s*%s", (int)(strlen(parameter) - strlen(name)),
                 parameter, name);
        add_item(binding->arguments, "*%s", name);
        return;
    }
    add_item(binding->parameters, "%s", parameter);
    if (g_str_has_prefix(parameter, "const char")) {
        g_string_append_printf(binding->lengths, ", size_t %s_length", name);
        g_string_append_printf(binding->before,
                               "    g_autofree char *c_%s = fortran_text_in(%s, %s_length);\n",
                               name, name, name);
        add_item(binding->arguments, "c_%s", name);
    } else if (g_str_has_prefix(parameter, "char")) {
        g_string_append_printf(binding->lengths, ", size_t %s_length", name);
        g_string_append_printf(binding->before,
                               "    char c_%s[FORTRAN_TEXT_ROOM] = FORTRAN_NO_TEXT;\n", name);
        g_string_append_printf(binding->after, "    fortran_text_out(%s, %s_length, c_%s);\n", name,
                               name, name);
        add_item(binding->arguments, "c_%s", name);
    } else {
        add_item(binding->arguments, "%s(%s)",
                 strstr(parameter, "void") != NULL           ? "fortran_buffer"
                 : g_str_has_prefix(parameter, "MPI_Status") ? "fortran_status"
                                                             : "",
                 name);
    }
}

/* Buffers take any type, and C's int does not tell INTEGER from LOGICAL, so few can be checked. */
static void declare_dummy(const binding_t *binding, const function_t *function,
                          const char *parameter, const char *name)
{
    GString *text = binding->declarations;
    add_item(binding->dummies, "%s", name);
    if (strstr(parameter, "char ") != NULL) {
        g_string_append_printf(text, "character(len=*) :: %s\n", name);
    } else if (strstr(parameter, "_function") != NULL) {
        g_string_append_printf(text, "external :: %s\n", name);
    } else if (matches("^MPI_(Aint|Offset|Count) \\w", parameter) && !function->is_special) {
        g_string_append_printf(text, "integer(kind=8) :: %s\n", name);
    } else {
        g_string_append_printf(
            text, "!GCC$ ATTRIBUTES NO_ARG_CHECK :: %s\ntype(*), dimension(*) :: %s\n", name, name);
    }
}

static void write_binding(outputs_t *outputs, const function_t *function, const binding_t *binding)
{
    bool is_subroutine = strcmp(function->result, "int") == 0;
    if (is_subroutine) {
        add_item(binding->parameters, "int *error");
    }
    g_string_append_printf(
        outputs->bindings, "\nFORTRAN_BINDING %s %s(%s%s)\n{\n%s    %s %s(%s);\n%s}\n",
        is_subroutine ? "void" : function->result, function->symbol,
        binding->parameters->len > 0 ? binding->parameters->str : "void", binding->lengths->str,
        binding->before->str, is_subroutine ? "*error =" : "return", function->name,
        binding->arguments->str, binding->after->str);
}

static void write_interface(outputs_t *outputs, const function_t *function,
                            const binding_t *binding)
{
    if (strcmp(function->result, "int") != 0) {
        g_string_append_printf(outputs->externals, "      %s, external :: %s, P%s\n",
                               strcmp(function->result, "double") == 0 ? "real(8)" : "integer(8)",
                               function->name, function->name);
        return;
    }
    if (strcmp(function->name, "MPI_Pcontrol") != 0) {
        declare_dummy(binding, function, "int *ierror", "ierror");
    }
    g_string_append_printf(outputs->interfaces, "subroutine %s(%s)\n%send subroutine\n",
                           function->name, binding->dummies->str, binding->declarations->str);
}

static void write_fortran(outputs_t *outputs, const function_t *function)
{
    binding_t binding;
    GString **pieces[] = {&binding.parameters,  &binding.lengths, &binding.before,
                          &binding.arguments,   &binding.after,   &binding.dummies,
                          &binding.declarations};
    for (size_t i = 0; i < G_N_ELEMENTS(pieces); i++) {
        *pieces[i] = g_string_new("");
    }
    for (char **parameter = function->parameters; *parameter != NULL; parameter++) {
        g_auto(GStrv) parts = g_regex_split_simple("(\\w+)(\\[.*)?$", *parameter, 0, 0);
        if (!matches("^(void|\\.\\.\\.)$|\\barg[cv]$", *parameter)) {
            bind_parameter(&binding, *parameter, parts[1]);
            declare_dummy(&binding, function, *parameter, parts[1]);
        }
    }
    if (!function->is_special) {
        write_binding(outputs, function, &binding);
    }
    write_interface(outputs, function, &binding);
    g_string_append_printf(outputs->aliases, "p%s = %s;\n", function->symbol, function->symbol);
    for (size_t i = 0; i < G_N_ELEMENTS(pieces); i++) {
        g_string_free(*pieces[i], TRUE);
    }
}

static void read_functions(outputs_t *outputs, const char *header, const char *special)
{
    g_autoptr(GRegex) prototype =
        g_regex_new("^(\\w+) (MPI_\\w+)\\(([^;]*)\\);", G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(prototype, header, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_auto(GStrv) groups = g_match_info_fetch_all(match);
        g_auto(GStrv) parameters = g_regex_split_simple(",\\s*", groups[3], 0, 0);
        g_autofree char *lower = g_ascii_strdown(groups[2], -1);
        g_autofree char *symbol = g_strconcat(lower, "_", NULL);
        g_autofree char *word = g_strconcat("\\b", symbol, "\\b", NULL);
        function_t function = {groups[1],  groups[2], groups[3],
                               parameters, symbol,    matches(word, special)};
        g_string_append_printf(outputs->pmpi, "%s P%s(%s);\n", function.result, function.name,
                               function.parameter_text);
        g_string_append_printf(outputs->aliases, "P%s = %s;\n", function.name, function.name);
        /* These have no Fortran form, or callbacks that would need one. */
        if (!matches("Grequest_start|_c2f|_f2c", function.name)) {
            write_fortran(outputs, &function);
        }
    }
}

/* Every line suits both fixed and free form. */
static void read_constants(outputs_t *outputs, const char *header)
{
    g_autoptr(GRegex) definition =
        g_regex_new("^#define (MPI_\\w+) \\(?(-?\\w+)\\)?$", G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(definition, header, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_auto(GStrv) groups = g_match_info_fetch_all(match);
        g_autofree char *value = g_str_has_prefix(groups[2], "0x")
                                     ? g_strdup_printf("%ld", strtol(groups[2], NULL, 16))
                                     : g_strdup(groups[2]);
        if (g_str_has_suffix(groups[1], "_FN")) {
            g_string_append_printf(outputs->externals, "      external %s\n", groups[1]);
        } else {
            g_string_append_printf(outputs->constants,
                                   "      integer %s\n      parameter (%s=%s)\n", groups[1],
                                   groups[1], value);
        }
    }
    g_string_append(outputs->constants,
                    "      integer, parameter :: MPI_SOURCE=1, MPI_TAG=2, MPI_ERROR=3\n"
                    "      integer, parameter :: MPI_STATUS_SIZE=6, MPI_INTEGER_KIND=4\n"
                    "      integer, parameter :: MPI_ADDRESS_KIND=8, MPI_OFFSET_KIND=8\n"
                    "      integer, parameter :: MPI_COUNT_KIND=8\n"
                    "      logical, parameter :: MPI_SUBARRAYS_SUPPORTED=.false.\n"
                    "      logical, parameter :: MPI_ASYNC_PROTECTS_NONBLOCKING=.false.\n"
                    "      integer MPI_BOTTOM, MPI_IN_PLACE\n"
                    "      integer MPI_STATUS_IGNORE(6), MPI_STATUSES_IGNORE(6,1)\n"
                    "      common /orrery_mpi/ MPI_BOTTOM, MPI_IN_PLACE\n"
                    "      common /orrery_mpi/ MPI_STATUS_IGNORE, MPI_STATUSES_IGNORE\n");
}

static bool save(const char *folder, const char *name, const char *format, ...) G_GNUC_PRINTF(3, 4);

static bool save(const char *folder, const char *name, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_set_contents(path, text, -1, NULL);
}

int main(int argc, char **argv)
{
    static outputs_t out;
    g_autofree char *header = NULL;
    g_autofree char *special = NULL;
    if (argc != 5 || !g_file_get_contents(argv[1], &header, NULL, NULL) ||
        !g_file_get_contents(argv[2], &special, NULL, NULL)) {
        fputs("usage: generate MPI_H SPECIAL_C INCLUDE_FOLDER SOURCE_FOLDER\n", stderr);
        return 2;
    }
    out = (outputs_t){g_string_new(""), g_string_new(""), g_string_new(""),
                      g_string_new(""), g_string_new(""), g_string_new("")};
    read_constants(&out, header);
    read_functions(&out, header, special);
    bool saved =
        save(argv[3], "orrery_pmpi.h", "/* Generated from mpi.h, which includes it. */\n%s",
             out.pmpi->str) &&
        save(argv[3], "mpif.h", "! Orrery's MPI for Fortran, generated from mpi.h.\n%s%s",
             out.constants->str, out.externals->str) &&
        save(argv[4], "aliases.ld", "%s", out.aliases->str) &&
        save(argv[4], "bindings.c", "#include \"models/libraries/mpi/fortran/convert.h\"\n%s",
             out.bindings->str) &&
        save(
            argv[4], "mpi.f90",
            "module mpi\nimplicit none\ninclude 'mpif.h'\ninterface\n%send interface\nend module\n",
            out.interfaces->str);
    return saved ? 0 : 1;
}
