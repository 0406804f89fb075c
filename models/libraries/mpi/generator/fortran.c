#include "models/libraries/mpi/generator/fortran.h"

#include <string.h>

const char *const fortran_handle_types[] = {
    "MPI_Comm",    "MPI_Datatype", "MPI_Errhandler", "MPI_File",    "MPI_Group", "MPI_Info",
    "MPI_Message", "MPI_Op",       "MPI_Request",    "MPI_Session", "MPI_Win",   NULL};

/* The first row that matches a parameter's type, stars and name gives its role. */
static const struct {
    const char *pattern;
    role_t role;
} roles[] = {{"\\.{3}$|\\bargc$", ROLE_ABSENT},
             {"^MPI_File ", ROLE_FILE},
             {"^MPI_Status ", ROLE_STATUS},
             {"^INDEX ", ROLE_INDEX},
             {"^WEIGHT ", ROLE_WEIGHTS},
             {"errcodes$", ROLE_ERROR_CODES},
             {"\\*baseptr$", ROLE_NEW_MEMORY},
             {"\\*buffer_addr$", ROLE_DETACHED_BUFFER},
             {"\\*(attribute_val|extra_state)$", ROLE_OWN_VALUE},
             {"^void ", ROLE_BUFFER},
             {"_fn$", ROLE_CALLBACK},
             {"^char .*(argv|commands)$", ROLE_WORDS},
             {"^char ", ROLE_TEXT},
             {"\\*(buflen|pset_len)$", ROLE_TEXT_LENGTH}};

role_t fortran_role(const function_t *function, const parameter_t *parameter)
{
    if (function->is_old && strcmp(parameter->type, "MPI_Aint") == 0) {
        return ROLE_NARROW_ADDRESS;
    }
    /* Fortran has no command line to pass. */
    if (parameter > function->parameters && strcmp(parameter[-1].name, "argc") == 0) {
        return ROLE_ABSENT;
    }
    g_autofree char *text =
        g_strconcat(parameter->type, " ", parameter->stars, parameter->name, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(roles); i++) {
        if (matches(roles[i].pattern, text)) {
            return roles[i].role;
        }
    }
    return ROLE_PLAIN;
}

bool fortran_has_form(const function_t *function, form_t form)
{
    if (matches("^MPI_T_|2c$|_c2", function->name)) {
        return false;
    }
    return form == FORM_CLASSIC ||
           (!function->is_old && (form == FORM_F08 || function->has_large_form));
}

const parameter_t *fortran_find_role(const function_t *function, role_t role)
{
    FOR_EACH_PARAMETER (parameter, function, true) {
        if (fortran_role(function, parameter) == role) {
            return parameter;
        }
    }
    return NULL;
}

const parameter_t *fortran_new_request(const function_t *function)
{
    FOR_EACH_PARAMETER (parameter, function, true) {
        if (strcmp(parameter->type, "MPI_Request") == 0 && parameter_is_output(parameter)) {
            return parameter;
        }
    }
    return NULL;
}

const char *fortran_type(const parameter_t *parameter, form_t form)
{
    static const char *const types[][2] = {{"MPI_Aint", "integer(MPI_ADDRESS_KIND)"},
                                           {"MPI_Count", "integer(MPI_COUNT_KIND)"},
                                           {"MPI_Offset", "integer(MPI_OFFSET_KIND)"},
                                           {"MPI_F08_status", "type(MPI_Status)"}};
    const char *type = parameter_c_type(parameter, form == FORM_F08_LARGE);
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
        if (strcmp(type, types[i][0]) == 0) {
            return types[i][1];
        }
    }
    bool is_derived =
        g_strv_contains(fortran_handle_types, type) || strcmp(type, "MPI_Status") == 0;
    if (is_derived && form != FORM_CLASSIC) {
        return g_strdup_printf("type(%s)", type);
    }
    return strcmp(parameter->type, "LOGICAL") == 0 ? "logical" : "integer";
}

const char *fortran_result_type(const function_t *function)
{
    return strcmp(function->result, "double") == 0 ? "real(8)" : "integer(MPI_ADDRESS_KIND)";
}

char *fortran_specific(const function_t *function, form_t form)
{
    const char *ending = fortran_find_role(function, ROLE_BUFFER) != NULL ? "_f08ts" : "_f08";
    return g_strconcat(function->name, form == FORM_F08_LARGE ? "_c" : "",
                       form == FORM_CLASSIC ? "" : ending, NULL);
}

char *fortran_profiled(const char *specific)
{
    bool is_f08 = g_str_has_suffix(specific, "_f08") || g_str_has_suffix(specific, "_f08ts");
    return g_strconcat(is_f08 ? "PMPIR" : "PMPI", specific + strlen("MPI"), NULL);
}

char *fortran_symbol(const char *name)
{
    return g_strconcat(g_ascii_strdown(name, -1), "_", NULL);
}

void fortran_alias(const char *symbol, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *alias = g_strdup_vprintf(format, args);
    va_end(args);
    if (strcmp(alias, symbol) != 0) {
        g_string_append_printf(output_source("aliases.ld"), "%s = %s;\n", alias, symbol);
    }
}

void fortran_alias_spellings(const char *name, const char *symbol)
{
    const char *names[] = {name, fortran_profiled(name)};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        for (int underscores = 0; underscores <= 2; underscores++) {
            fortran_alias(symbol, "%s%.*s", g_ascii_strdown(names[i], -1), underscores, "__");
        }
        fortran_alias(symbol, "%s", g_ascii_strup(names[i], -1));
    }
}
