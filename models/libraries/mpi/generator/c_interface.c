#include "models/libraries/mpi/generator/outputs.h"

static const char *parameter_list(const function_t *function, bool is_large)
{
    GString *list = g_string_new("");
    FOR_EACH_PARAMETER (parameter, function, is_large) {
        list_add_item(list, "%s", parameter_declare(parameter, is_large));
    }
    return list->len > 0 ? list->str : "void";
}

static void declare(const function_t *function, bool is_large)
{
    const char *name = g_strconcat(function->name, is_large ? "_c" : "", NULL);
    const char *list = parameter_list(function, is_large);
    g_string_append_printf(output_header("mpi_functions.h"), "%s %s(%s);\n%s P%s(%s);\n",
                           function->result, name, list, function->result, name, list);
    g_string_append_printf(output_source("aliases.ld"), "P%s = %s;\n", name, name);
}

/* A count that comes back goes through a wide variable. A null pointer is passed on as one, for the
 * large form to report. That takes the lock too. */
static void define_plain_form(const function_t *function)
{
    GString *before = g_string_new("");
    GString *arguments = g_string_new("");
    GString *after = g_string_new("");
    FOR_EACH_PARAMETER (parameter, function, false) {
        const char *name = parameter->name;
        if (!parameter_widens(parameter) || *parameter->stars == '\0') {
            list_add_item(arguments, "%s", name);
            continue;
        }
        const char *plain = parameter_c_type(parameter, false);
        g_string_append_printf(before, "    %s wide_%s = %s != NULL ? *%s : 0;\n",
                               parameter_c_type(parameter, true), name, name, name);
        list_add_item(arguments, "%s != NULL ? &wide_%s : NULL", name, name);
        g_string_append_printf(after, "    *%s = NARROWED(%s, wide_%s);\n", name, plain, name);
    }
    g_string_append_printf(output_source("plain_forms.c"),
                           "\nint %s(%s)\n{\n    ENTER_QUERY();\n%s    TRY(%s_c(%s));\n%s"
                           "    return MPI_SUCCESS;\n}\n",
                           function->name, parameter_list(function, false), before->str,
                           function->name, arguments->str, after->str);
}

void write_c_interface(const GArray *table)
{
    g_string_append(output_header("mpi_functions.h"),
                    "/* Generated from functions.txt. Include mpi.h, which includes this. */\n"
                    "/* One macro may define calls whose parameters the standard names apart.\n"
                    " * NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */\n");
    g_string_append(output_source("plain_forms.c"),
                    "#include \"models/libraries/mpi/core/rank.h\"\n");
    FOR_EACH_FUNCTION (function, table) {
        declare(function, false);
        if (function->has_large_form) {
            declare(function, true);
        }
        if (function->needs_plain_form) {
            define_plain_form(function);
        }
    }
    g_string_append(output_header("mpi_functions.h"),
                    "/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */\n");
}
