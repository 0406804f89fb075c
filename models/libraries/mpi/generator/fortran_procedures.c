/* Writes the interface blocks that fortran/modules.f90 includes. */
#include "models/libraries/mpi/generator/fortran.h"

#include <string.h>

/* The procedure that is being declared. */
typedef struct procedure {
    const function_t *function;
    form_t form;
    bool gives_c_pointer; /* for the address of new memory, rather than an integer */
} procedure_t;

/* The mpi module gives none, as in the standard. A status keeps its error field, and MPI may
 * later write to a location whose address it has given. */
static const char *intent_of(const procedure_t *procedure, const parameter_t *parameter)
{
    role_t role = fortran_role(procedure->function, parameter);
    bool is_input = !parameter_is_output(parameter) && !parameter->is_inout;
    if (procedure->form == FORM_CLASSIC || role == ROLE_CALLBACK ||
        strcmp(parameter->name, "location") == 0) {
        return "";
    }
    if (is_input || role == ROLE_WORDS || matches("^(ranges|extra_state)$", parameter->name) ||
        matches("Cancel$", procedure->function->name) ||
        (role == ROLE_OWN_VALUE && matches("_set_", procedure->function->name))) {
        return ", intent(in)";
    }
    if (role == ROLE_BUFFER || role == ROLE_STATUS || role == ROLE_WEIGHTS ||
        role == ROLE_ERROR_CODES) {
        return "";
    }
    return parameter->is_inout ? ", intent(inout)" : ", intent(out)";
}

/* Whether MPI may use the buffers once the call has returned. */
static bool is_asynchronous(const function_t *function)
{
    return fortran_new_request(function) != NULL ||
           matches("_(begin|end|address|mem|buffer)$|_(Buffer|Win)_", function->name) ||
           strcmp(function->parameters[function->parameter_count - 1].type, "MPI_Win") == 0;
}

static void declare_dummy(GString *text, const procedure_t *procedure, const parameter_t *parameter)
{
    const function_t *function = procedure->function;
    bool is_classic = procedure->form == FORM_CLASSIC;
    role_t role = fortran_role(function, parameter);
    const char *type = fortran_type(parameter, procedure->form);
    const char *shape = !parameter_is_array(parameter)              ? ""
                        : strcmp(parameter->brackets, "[][3]") == 0 ? "(3, *)"
                                                                    : "(*)";
    if (is_classic && (role == ROLE_BUFFER || role == ROLE_DETACHED_BUFFER)) {
        g_string_append_printf(text, "!GCC$ ATTRIBUTES NO_ARG_CHECK :: %s\n", parameter->name);
        type = "type(*)";
        shape = "(*)";
    } else if (role == ROLE_BUFFER) {
        type = is_asynchronous(function) ? "type(*), asynchronous" : "type(*)";
        shape = "(..)";
    } else if (role == ROLE_NEW_MEMORY || role == ROLE_DETACHED_BUFFER) {
        type = procedure->gives_c_pointer ? "type(c_ptr)" : "integer(MPI_ADDRESS_KIND)";
    } else if (role == ROLE_OWN_VALUE || role == ROLE_NARROW_ADDRESS) {
        type = function->is_old ? "integer" : "integer(MPI_ADDRESS_KIND)";
    } else if (role == ROLE_STATUS && is_classic) {
        shape = parameter_is_array(parameter) ? "(MPI_STATUS_SIZE, *)" : "(MPI_STATUS_SIZE)";
    } else if (role == ROLE_CALLBACK) {
        const char *interface = parameter_c_type(parameter, procedure->form == FORM_F08_LARGE);
        type = is_classic ? "external" : g_strdup_printf("procedure(%s)", interface);
    } else if (role == ROLE_TEXT || role == ROLE_WORDS) {
        type = "character(len=*)";
        shape = role == ROLE_TEXT ? "" : strcmp(parameter->stars, "**") == 0 ? "(count, *)" : "(*)";
    }
    g_string_append_printf(text, "%s%s :: %s%s\n", type, intent_of(procedure, parameter),
                           parameter->name, shape);
}

static void declare_procedure(GString *text, const procedure_t *procedure, const char *name)
{
    const function_t *function = procedure->function;
    bool is_classic = procedure->form == FORM_CLASSIC;
    bool is_subroutine = strcmp(function->result, "int") == 0;
    g_autoptr(GString) dummies = g_string_new("");
    g_autoptr(GString) declarations = g_string_new("");
    FOR_EACH_PARAMETER (parameter, function, procedure->form == FORM_F08_LARGE) {
        if (fortran_role(function, parameter) != ROLE_ABSENT) {
            list_add_item(dummies, "%s", parameter->name);
            declare_dummy(declarations, procedure, parameter);
        }
    }
    if (!is_subroutine) {
        g_string_append_printf(declarations, "%s :: %s\n", fortran_result_type(function), name);
    } else if (!is_classic || strcmp(function->name, "MPI_Pcontrol") != 0) {
        list_add_item(dummies, "ierror");
        g_string_append_printf(declarations, "integer%s :: ierror\n",
                               is_classic ? "" : ", optional, intent(out)");
    }
    const char *kind = is_subroutine ? "subroutine" : "function";
    g_string_append_printf(text, "%s %s(%s)\nimport\n%send %s\n", kind, name, dummies->str,
                           declarations->str, kind);
}

/* An interface is generic only where it must be, since the others also take an array's element or
 * an array of another rank for an array. */
static void write_classic(const function_t *function, const char *name)
{
    GString *text = output_source("mpi_procedures.inc");
    bool is_generic = fortran_find_role(function, ROLE_NEW_MEMORY) != NULL;
    g_string_append_printf(text, "interface %s\n", is_generic ? name : "");
    declare_procedure(text, &(procedure_t){function, FORM_CLASSIC, false}, name);
    if (is_generic) {
        declare_procedure(text, &(procedure_t){function, FORM_CLASSIC, true},
                          g_strconcat(name, "_cptr", NULL));
    }
    g_string_append(text, "end interface\n");
}

/* Whether the kind of some number tells the large form from the plain one. */
static bool has_wider_number(const function_t *function)
{
    FOR_EACH_PARAMETER (parameter, function, true) {
        if (matches("^(COUNT|DISP)$", parameter->type)) {
            return true;
        }
    }
    return false;
}

static void write_f08(const function_t *function, form_t form, bool is_profiled)
{
    GString *text = output_source("mpi_f08_procedures.inc");
    bool has_own_name = form == FORM_F08_LARGE && !has_wider_number(function);
    if (has_own_name && fortran_find_role(function, ROLE_CALLBACK) == NULL) {
        return; /* addresses and counts are of one kind */
    }
    const char *specific = fortran_specific(function, form);
    g_string_append_printf(text, "interface %s%s%s\n", is_profiled ? "P" : "", function->name,
                           has_own_name ? "_c" : "");
    declare_procedure(text, &(procedure_t){function, form, true},
                      is_profiled ? fortran_profiled(specific) : specific);
    g_string_append(text, "end interface\n");
}

void write_fortran_procedures(const GArray *table)
{
    FOR_EACH_FUNCTION (function, table) {
        if (fortran_has_form(function, FORM_CLASSIC)) {
            write_classic(function, function->name);
            write_classic(function, fortran_profiled(function->name));
        }
        for (form_t form = FORM_F08; form < FORM_COUNT && fortran_has_form(function, form);
             form++) {
            write_f08(function, form, false);
            write_f08(function, form, true);
        }
    }
}
