/* Writes bindings.c. Each function there turns Fortran's arguments into C's, and calls C's form. */
#include "models/libraries/mpi/generator/fortran.h"

#include <string.h>

/* Those that the folder fortran/ has. */
#define WRITTEN_BY_HAND "_(get|set)_attr$|_Attr_(get|put)$|_Keyval_create$|_create_keyval$|Pcontrol"

typedef struct binding {
    const function_t *function;
    form_t form;
    GString *parameters;
    GString *lengths; /* of the strings, which follow all other parameters */
    GString *before, *after;
    const char **arguments; /* C's, in the table's order */
    bool needs_frame, has_sections;
} binding_t;

static const char *fill_in(const char *pattern, const char *name)
{
    return g_strjoinv(name, g_strsplit(pattern, "@", -1));
}

/* In each of these, @ stands for the parameter's name. The last two may be NULL. */
static void convert(binding_t *binding, const parameter_t *parameter, const char *type,
                    const char *argument, const char *before, const char *after)
{
    const char **place = &binding->arguments[parameter - binding->function->parameters];
    list_add_item(binding->parameters, "%s *%s", type, parameter->name);
    if (*place == NULL) {
        *place = fill_in(argument, parameter->name);
    }
    if (before != NULL) {
        g_string_append_printf(binding->before, "    %s;\n", fill_in(before, parameter->name));
    }
    if (after != NULL) {
        g_string_append_printf(binding->after, "    %s;\n", fill_in(after, parameter->name));
    }
}

static void pass(binding_t *binding, const parameter_t *parameter, const char *argument)
{
    convert(binding, parameter, "void", argument, NULL, NULL);
}

/* The count and the datatype that follow the buffer give way to ones that fit the section. */
static void bind_described_section(binding_t *binding, const parameter_t *buffer)
{
    bool has_partitions = strcmp(buffer[1].name, "partitions") == 0;
    const parameter_t *count = buffer + 1 + has_partitions;
    const char **arguments = &binding->arguments[count - binding->function->parameters];
    arguments[0] = g_strdup_printf(
        "(%s)c_%s.count", parameter_c_type(count, binding->form == FORM_F08_LARGE), buffer->name);
    arguments[1] = fill_in("c_@.datatype", buffer->name);
    convert(binding, buffer, "descriptor_t", "c_@.address",
            g_strdup_printf("described_t c_@ = section_describe(&sections, @, %s, *%s, *%s)",
                            has_partitions ? "*partitions" : "1", count[0].name, count[1].name),
            NULL);
}

/* In mpi_f08 a buffer comes as a descriptor; see fortran/sections.h. */
static void bind_section(binding_t *binding, const parameter_t *buffer)
{
    const function_t *function = binding->function;
    bool is_last = buffer == function->parameters + function->parameter_count - 1;
    const char *next = is_last ? "" : buffer[1].name;
    const char *before = "void *c_@ = fortran_buffer(@->base)";
    if (matches("^(send|recv|in|out|inout)buf$", buffer->name)) {
        before = buffer->is_const ? "void *c_@ = section_copy(&sections, @, false)"
                                  : "void *c_@ = section_copy(&sections, @, true)";
    } else if (strcmp(next, "size") == 0) {
        before = "void *c_@ = section_without_gaps(&sections, @)";
    } else if (matches("count$|^partitions$", next)) {
        before = NULL;
    }
    binding->has_sections = true;
    if (before != NULL) {
        convert(binding, buffer, "descriptor_t", "c_@", before, NULL);
    } else {
        bind_described_section(binding, buffer);
    }
}

static void bind_text(binding_t *binding, const parameter_t *text)
{
    if (!text->is_const) {
        convert(binding, text, "char", "c_@", "FORTRAN_TEXT_ROOM(c_@)",
                "fortran_text_out(@, @_length, c_@)");
    } else if (matches("_set_name$|_error_string$", binding->function->name)) {
        convert(binding, text, "char", "c_@", "g_autofree char *c_@ = fortran_text(@, @_length)",
                NULL);
    } else {
        convert(binding, text, "char", "g_strchug(c_@)",
                "g_autofree char *c_@ = fortran_text(@, @_length)", NULL);
    }
}

static void bind_words(binding_t *binding, const parameter_t *words)
{
    if (strcmp(words->stars, "**") == 0) {
        convert(binding, words, "char", "c_@ != NULL ? (char ***)c_@->pdata : MPI_ARGVS_NULL",
                "g_autoptr(GPtrArray) c_@ = fortran_argument_lists(@, @_length, *count)", NULL);
    } else {
        convert(binding, words, "char", "c_@",
                strcmp(words->name, "argv") == 0
                    ? "g_auto(GStrv) c_@ = fortran_arguments(@, @_length)"
                    : "g_auto(GStrv) c_@ = fortran_commands(@, @_length, *count)",
                NULL);
    }
}

static void bind_narrow_address(binding_t *binding, const parameter_t *address)
{
    if (parameter_is_array(address)) {
        convert(binding, address, "int", "c_@",
                "g_autofree MPI_Aint *c_@ = fortran_widen(@, *count)", NULL);
    } else if (parameter_is_output(address)) {
        convert(binding, address, "int", "&c_@", "MPI_Aint c_@ = 0", "*@ = (int)c_@");
    } else {
        convert(binding, address, "int", "*@", NULL, NULL);
    }
}

static void bind_index(binding_t *binding, const parameter_t *index)
{
    if (parameter_is_array(index)) {
        convert(binding, index, "int", "@", "*(int *)outcount = 0",
                "fortran_count_from_one(@, *(int *)outcount)");
    } else {
        convert(binding, index, "int", "@", "*@ = MPI_UNDEFINED", "fortran_count_from_one(@, 1)");
    }
}

/* Operators and error handlers are called alike in both languages. The others need a proxy, which
 * fortran/callbacks.h names after the parameter, and which finds them in C's extra state. */
static void bind_callback(binding_t *binding, const parameter_t *callback)
{
    bool is_large = binding->form == FORM_F08_LARGE;
    if (fortran_find_role(binding->function, ROLE_OWN_VALUE) == NULL) {
        convert(binding, callback, parameter_c_type(callback, is_large), "@", NULL, NULL);
    } else {
        convert(binding, callback, "procedure_t",
                g_strdup_printf("fortran_is_null_procedure(@) ? NULL : proxy_@%s",
                                is_large && parameter_widens(callback) ? "_c" : ""),
                NULL, NULL);
    }
}

static void bind_extra_state(binding_t *binding, const parameter_t *state)
{
    GString *callbacks = g_string_new("");
    FOR_EACH_PARAMETER (parameter, binding->function, true) {
        if (fortran_role(binding->function, parameter) == ROLE_CALLBACK) {
            list_add_item(callbacks, "%s", parameter->name);
        }
    }
    bool is_request = fortran_new_request(binding->function) != NULL;
    pass(binding, state,
         g_strdup_printf("proxy_%s_state(%s, @)", is_request ? "request" : "datarep",
                         callbacks->str));
}

static void bind_parameter(binding_t *binding, const parameter_t *parameter)
{
    role_t role = fortran_role(binding->function, parameter);
    bool is_value = *parameter->stars == '\0' && !parameter_is_array(parameter);
    bool is_classic = binding->form == FORM_CLASSIC;
    if (role == ROLE_TEXT || role == ROLE_WORDS) {
        g_string_append_printf(binding->lengths, ", size_t %s_length", parameter->name);
    }
    binding->needs_frame |= role != ROLE_PLAIN && role != ROLE_ABSENT;
    switch (role) {
    case ROLE_PLAIN:
    case ROLE_NEW_MEMORY:
        convert(binding, parameter,
                is_value ? parameter_c_type(parameter, binding->form == FORM_F08_LARGE) : "void",
                is_value ? "*@" : "@", NULL, NULL);
        break;
    case ROLE_ABSENT:
        binding->arguments[parameter - binding->function->parameters] = "0";
        break;
    case ROLE_FILE:
        convert(binding, parameter, "int", is_value ? "c_@" : "&c_@",
                parameter_is_output(parameter) ? "MPI_File c_@ = MPI_FILE_NULL"
                                               : "MPI_File c_@ = MPI_File_f2c(*@)",
                is_value ? NULL : "*@ = MPI_File_c2f(c_@)");
        break;
    case ROLE_STATUS:
        pass(binding, parameter, "fortran_status(@)");
        break;
    case ROLE_INDEX:
        bind_index(binding, parameter);
        break;
    case ROLE_WEIGHTS:
        pass(binding, parameter, "fortran_weights(@)");
        break;
    case ROLE_ERROR_CODES:
        pass(binding, parameter, "fortran_error_codes(@)");
        break;
    case ROLE_NARROW_ADDRESS:
        bind_narrow_address(binding, parameter);
        break;
    case ROLE_BUFFER:
        is_classic ? pass(binding, parameter, "fortran_buffer(@)")
                   : bind_section(binding, parameter);
        break;
    case ROLE_DETACHED_BUFFER:
        convert(binding, parameter, "void *", "&c_@", "void *c_@ = NULL",
                is_classic ? "(void)@" : "*@ = fortran_detached_buffer(c_@)");
        break;
    case ROLE_OWN_VALUE:
        bind_extra_state(binding, parameter);
        break;
    case ROLE_CALLBACK:
        bind_callback(binding, parameter);
        break;
    case ROLE_TEXT:
        bind_text(binding, parameter);
        break;
    case ROLE_TEXT_LENGTH:
        convert(binding, parameter, "int", "&c_@", "int c_@ = fortran_room_for(*@)",
                "*@ = c_@ != fortran_room_for(*@) ? c_@ - 1 : *@");
        break;
    case ROLE_WORDS:
        bind_words(binding, parameter);
        break;
    }
}

static const char *object_of(const function_t *function)
{
    FOR_EACH_PARAMETER (parameter, function, false) {
        if (matches("^MPI_(Comm|Win|File)$", parameter->type) && *parameter->stars == '\0') {
            return g_strconcat("*", parameter->name, NULL);
        }
    }
    return "0";
}

static void write_subroutine(binding_t *binding, const char *symbol, const char *name,
                             const char *call)
{
    GString *text = output_source("bindings.c");
    list_add_item(binding->parameters, "int *ierror");
    g_string_append_printf(text, "\nFORTRAN_BINDING void %s(%s%s)\n{\n", symbol,
                           binding->parameters->str, binding->lengths->str);
    if (binding->needs_frame) {
        g_string_append_printf(text, "    FORTRAN_ENTER(\"%s\");\n", name);
    }
    if (binding->has_sections) {
        const parameter_t *request = fortran_new_request(binding->function);
        g_string_append_printf(text,
                               "    sections_t sections = {.object = %s};\n%s"
                               "    int code = sections.code != MPI_SUCCESS ? sections.code : %s;\n"
                               "    sections_close(&sections, code == MPI_SUCCESS ? %s : NULL);\n",
                               object_of(binding->function), binding->before->str, call,
                               request != NULL ? request->name : "NULL");
    } else {
        g_string_append_printf(text, "%s    int code = %s;\n", binding->before->str, call);
    }
    g_string_append_printf(text, "%s    fortran_return(ierror, code);\n}\n", binding->after->str);
}

static void write_binding(const function_t *function, form_t form, const char *symbol)
{
    bool is_large = form == FORM_F08_LARGE;
    binding_t binding = {.function = function,
                         .form = form,
                         .parameters = g_string_new(""),
                         .lengths = g_string_new(""),
                         .before = g_string_new(""),
                         .after = g_string_new(""),
                         .arguments = g_new0(const char *, (size_t)function->parameter_count)};
    GString *arguments = g_string_new("");
    FOR_EACH_PARAMETER (parameter, function, is_large) {
        bind_parameter(&binding, parameter);
        list_add_item(arguments, "%s", binding.arguments[parameter - function->parameters]);
    }
    const char *name = g_strconcat(function->name, is_large ? "_c" : "", NULL);
    const char *call = g_strdup_printf("%s(%s)", name, arguments->str);
    if (strcmp(function->result, "int") == 0) {
        write_subroutine(&binding, symbol, name, call);
    } else {
        g_string_append_printf(
            output_source("bindings.c"), "\nFORTRAN_BINDING %s %s(%s)\n{\n    return %s;\n}\n",
            function->result, symbol, arguments->len > 0 ? binding.parameters->str : "void", call);
    }
}

/* A handle of mpi_f08 is stored as an INTEGER is, so most of its procedures are mpif.h's. */
static bool shares_classic_binding(const function_t *function, form_t form)
{
    return form == FORM_F08 && fortran_find_role(function, ROLE_BUFFER) == NULL &&
           fortran_find_role(function, ROLE_DETACHED_BUFFER) == NULL &&
           strcmp(function->name, "MPI_Pcontrol") != 0;
}

static void export_form(const function_t *function, form_t form, const char *symbol)
{
    if (form == FORM_CLASSIC) {
        fortran_alias_spellings(function->name, symbol);
        if (fortran_find_role(function, ROLE_NEW_MEMORY) != NULL) {
            fortran_alias_spellings(g_strconcat(function->name, "_cptr", NULL), symbol);
        }
        return;
    }
    const char *specific = fortran_specific(function, form);
    fortran_alias(symbol, "%s", fortran_symbol(specific));
    fortran_alias(symbol, "%s", fortran_symbol(fortran_profiled(specific)));
    if (form == FORM_F08_LARGE) { /* as MPICH 4.0 names it */
        const char *plain = fortran_specific(function, FORM_F08);
        fortran_alias(symbol, "%slarge_", fortran_symbol(plain));
        fortran_alias(symbol, "%slarge_", fortran_symbol(fortran_profiled(plain)));
    }
}

void write_fortran_bindings(const GArray *table)
{
    FOR_EACH_FUNCTION (function, table) {
        for (form_t form = 0; form < FORM_COUNT && fortran_has_form(function, form); form++) {
            bool is_shared = shares_classic_binding(function, form);
            const char *symbol =
                fortran_symbol(fortran_specific(function, is_shared ? FORM_CLASSIC : form));
            if (!is_shared && !matches(WRITTEN_BY_HAND, function->name)) {
                write_binding(function, form, symbol);
            }
            export_form(function, form, symbol);
        }
    }
    g_string_prepend(output_source("bindings.c"),
                     "#include \"models/libraries/mpi/fortran/callbacks.h\"\n"
                     "#include \"models/libraries/mpi/fortran/module_symbols.h\"\n"
                     "#include \"models/libraries/mpi/fortran/sections.h\"\n"
                     "#include \"models/libraries/mpi/fortran/sentinels.h\"\n"
                     "#include \"models/libraries/mpi/fortran/text.h\"\n");
}
