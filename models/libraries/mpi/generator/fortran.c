#include "models/libraries/mpi/generator/outputs.h"

#include <stdlib.h>
#include <string.h>

typedef struct outputs {
    GString *aliases, *bindings, *constants, *externals, *interfaces;
} outputs_t;

typedef struct routine {
    const char *result, *name;
    char **parameters;
    char *symbol; /* of the Fortran binding */
    bool is_special;
} routine_t;

/* The pieces of one binding. */
typedef struct binding {
    GString *parameters, *lengths, *before, *arguments, *after;
    GString *dummies, *declarations;
} binding_t;

static bool matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, 0, 0);
}

static void bind_parameter(const binding_t *binding, const char *parameter, const char *name)
{
    if (g_str_has_prefix(parameter, "MPI_File ") && strchr(parameter, '*') == NULL) {
        list_add_item(binding->parameters, "const int *%s", name);
        list_add_item(binding->arguments, "MPI_File_f2c(*%s)", name);
        return;
    }
    if (g_str_has_prefix(parameter, "MPI_File *")) {
        list_add_item(binding->parameters, "int *%s", name);
        g_string_append_printf(binding->before, "    MPI_File file = MPI_File_f2c(*%s);\n", name);
        g_string_append_printf(binding->after, "    *%s = MPI_File_c2f(file);\n", name);
        list_add_item(binding->arguments, "&file");
        return;
    }
    if (strpbrk(parameter, "*[") == NULL) {
        list_add_item(binding->parameters, "const %.*s*%s", (int)(strlen(parameter) - strlen(name)),
                      parameter, name);
        list_add_item(binding->arguments, "*%s", name);
        return;
    }
    list_add_item(binding->parameters, "%s", parameter);
    if (g_str_has_prefix(parameter, "const char")) {
        g_string_append_printf(binding->lengths, ", size_t %s_length", name);
        g_string_append_printf(binding->before,
                               "    g_autofree char *c_%s = fortran_text_in(%s, %s_length);\n",
                               name, name, name);
        list_add_item(binding->arguments, "c_%s", name);
    } else if (g_str_has_prefix(parameter, "char")) {
        g_string_append_printf(binding->lengths, ", size_t %s_length", name);
        g_string_append_printf(binding->before,
                               "    char c_%s[FORTRAN_TEXT_ROOM] = FORTRAN_NO_TEXT;\n", name);
        g_string_append_printf(binding->after, "    fortran_text_out(%s, %s_length, c_%s);\n", name,
                               name, name);
        list_add_item(binding->arguments, "c_%s", name);
    } else {
        list_add_item(binding->arguments, "%s(%s)",
                      strstr(parameter, "void") != NULL           ? "fortran_buffer"
                      : g_str_has_prefix(parameter, "MPI_Status") ? "fortran_status"
                                                                  : "",
                      name);
    }
}

/* Buffers take any type, and C's int does not tell INTEGER from LOGICAL, so few can be checked. */
static void declare_dummy(const binding_t *binding, const routine_t *function,
                          const char *parameter, const char *name)
{
    GString *text = binding->declarations;
    list_add_item(binding->dummies, "%s", name);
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

static void write_binding(outputs_t *outputs, const routine_t *function, const binding_t *binding)
{
    bool is_subroutine = strcmp(function->result, "int") == 0;
    if (is_subroutine) {
        list_add_item(binding->parameters, "int *ierror");
    }
    g_string_append_printf(
        outputs->bindings, "\nFORTRAN_BINDING %s %s(%s%s)\n{\n%s    %s %s(%s);\n%s}\n",
        is_subroutine ? "void" : function->result, function->symbol,
        binding->parameters->len > 0 ? binding->parameters->str : "void", binding->lengths->str,
        binding->before->str, is_subroutine ? "*ierror =" : "return", function->name,
        binding->arguments->str, binding->after->str);
}

static void write_interface(outputs_t *outputs, const routine_t *function, const binding_t *binding)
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

static void write_fortran(outputs_t *outputs, const routine_t *function)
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

static void read_functions(outputs_t *outputs, const GArray *table, const char *special)
{
    FOR_EACH_FUNCTION (function, table) {
        GPtrArray *parameters = g_ptr_array_new();
        FOR_EACH_PARAMETER (parameter, function, false) {
            g_ptr_array_add(parameters, parameter_declare(parameter, false));
        }
        g_ptr_array_add(parameters, NULL);
        char *symbol = g_strconcat(g_ascii_strdown(function->name, -1), "_", NULL);
        routine_t routine = {function->result, function->name, (char **)parameters->pdata, symbol,
                             matches(g_strconcat("\\b", symbol, "\\b", NULL), special)};
        /* These have no Fortran form, or callbacks that would need one. */
        if (!matches("Grequest_start|_c2f|_f2c|f08|^MPI_T_|spawn|create_env", function->name)) {
            write_fortran(outputs, &routine);
        }
    }
}

/* Every line suits both fixed and free form. */
static void read_constants(outputs_t *outputs, const char *header)
{
    g_autoptr(GRegex) definition = g_regex_new(
        "^#define (MPI_(?!T_)\\w+) (?:\\(\\(MPI_\\w+(?: \\*(?=\\)0))?\\)|\\()?(-?\\w+)\\)?$",
        G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(definition, header, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_auto(GStrv) groups = g_match_info_fetch_all(match);
        g_autofree char *value = g_str_has_prefix(groups[2], "0x")
                                     ? g_strdup_printf("%d", (int)strtol(groups[2], NULL, 16))
                                     : g_strdup(groups[2]);
        if (strstr(groups[1], "_FN") != NULL) {
            g_string_append_printf(outputs->externals, "      external %s\n", groups[1]);
        } else {
            g_string_append_printf(outputs->constants,
                                   "      integer %s\n      parameter (%s=%s)\n", groups[1],
                                   groups[1], value);
        }
    }
    g_string_append(outputs->constants,
                    "      integer, parameter :: MPI_SOURCE=3, MPI_TAG=4, MPI_ERROR=5\n"
                    "      integer, parameter :: MPI_STATUS_SIZE=5, MPI_INTEGER_KIND=4\n"
                    "      integer, parameter :: MPI_ADDRESS_KIND=8, MPI_OFFSET_KIND=8\n"
                    "      integer, parameter :: MPI_COUNT_KIND=8\n"
                    "      logical, parameter :: MPI_SUBARRAYS_SUPPORTED=.false.\n"
                    "      logical, parameter :: MPI_ASYNC_PROTECTS_NONBLOCKING=.false.\n"
                    "      integer MPI_BOTTOM, MPI_IN_PLACE\n"
                    "      integer MPI_STATUS_IGNORE(5), MPI_STATUSES_IGNORE(5,1)\n"
                    "      common /orrery_mpi/ MPI_BOTTOM, MPI_IN_PLACE\n"
                    "      common /orrery_mpi/ MPI_STATUS_IGNORE, MPI_STATUSES_IGNORE\n");
}

void write_fortran_interface(const GArray *table, const char *header, const char *special)
{
    outputs_t out = {output_source("aliases.ld"), output_source("bindings.c"),
                     output_header("mpif.h"), g_string_new(""), output_source("mpi.f90")};
    g_string_append(out.constants, "! Orrery's MPI for Fortran, generated from mpi.h.\n");
    g_string_append(out.bindings, "#include \"models/libraries/mpi/fortran/convert.h\"\n");
    g_string_append(out.interfaces, "module mpi\nimplicit none\ninclude 'mpif.h'\ninterface\n");
    read_constants(&out, header);
    read_functions(&out, table, special);
    g_string_append(out.constants, out.externals->str);
    g_string_append(out.interfaces, "end interface\nend module\n");
}
