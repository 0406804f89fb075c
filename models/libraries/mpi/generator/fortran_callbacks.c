/* Writes the abstract interfaces of mpi_f08's callbacks, which differ from C's. */
#include "models/libraries/mpi/generator/fortran.h"

#include <string.h>

#define ATTRIBUTE_CALLBACKS(Kind, type, old, object, keyval)                                       \
    "MPI_" Kind "_copy_attr_function(" type " " old ", int " keyval ", MPI_Aint extra_state, "     \
    "MPI_Aint attribute_val_in, MPI_Aint attribute_val_out, LOGICAL flag, int ierror)\n"           \
    "MPI_" Kind "_delete_attr_function(" type " " object ", int " keyval ", "                      \
    "MPI_Aint attribute_val, MPI_Aint extra_state, int ierror)\n"

/* As in functions.txt. A pointer is passed by value, and all else by reference. */
static const char *const rows[] = {
    "MPI_User_function(void *invec, void *inoutvec, COUNT len, MPI_Datatype datatype)",
    ATTRIBUTE_CALLBACKS("Comm", "MPI_Comm", "oldcomm", "comm", "comm_keyval"),
    ATTRIBUTE_CALLBACKS("Type", "MPI_Datatype", "oldtype", "datatype", "type_keyval"),
    ATTRIBUTE_CALLBACKS("Win", "MPI_Win", "oldwin", "win", "win_keyval"),
    "MPI_Comm_errhandler_function(MPI_Comm comm, int error_code)",
    "MPI_File_errhandler_function(MPI_File file, int error_code)",
    "MPI_Session_errhandler_function(MPI_Session session, int error_code)",
    "MPI_Win_errhandler_function(MPI_Win win, int error_code)",
    "MPI_Grequest_query_function(MPI_Aint extra_state, MPI_Status status, int ierror)",
    "MPI_Grequest_free_function(MPI_Aint extra_state, int ierror)",
    "MPI_Grequest_cancel_function(MPI_Aint extra_state, LOGICAL complete, int ierror)",
    ("MPI_Datarep_extent_function(MPI_Datatype datatype, MPI_Aint extent, MPI_Aint extra_state, "
     "int ierror)"),
    ("MPI_Datarep_conversion_function(void *userbuf, MPI_Datatype datatype, COUNT count, "
     "void *filebuf, MPI_Offset position, MPI_Aint extra_state, int ierror)"),
    NULL};

static void declare_callback(const function_t *callback, form_t form)
{
    GString *dummies = g_string_new("");
    GString *declarations = g_string_new("");
    FOR_EACH_PARAMETER (parameter, callback, true) {
        bool is_pointer = strcmp(parameter->type, "void") == 0;
        list_add_item(dummies, "%s", parameter->name);
        g_string_append_printf(declarations, "%s :: %s\n",
                               is_pointer ? "type(c_ptr), value" : fortran_type(parameter, form),
                               parameter->name);
    }
    g_string_append_printf(output_source("mpi_f08_callbacks.inc"),
                           "subroutine %s%s(%s)\nimport\n%send subroutine\n", callback->name,
                           form == FORM_F08_LARGE ? "_c" : "", dummies->str, declarations->str);
}

void write_fortran_callbacks(void)
{
    const GArray *callbacks = table_read(g_strjoinv("\n", (char **)rows));
    FOR_EACH_FUNCTION (callback, callbacks) {
        declare_callback(callback, FORM_F08);
        if (callback->has_large_form) {
            declare_callback(callback, FORM_F08_LARGE);
        }
    }
}
