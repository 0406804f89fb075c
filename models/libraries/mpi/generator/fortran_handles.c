/* Writes the derived types of handles, and the symbols that gfortran's code uses with them. */
#include "models/libraries/mpi/generator/fortran.h"

#include <string.h>

/* gfortran's number for a type, by which it tells whether two polymorphic values are alike. */
static unsigned type_hash(const char *full_name)
{
    unsigned hash = 0;
    for (const char *letter = full_name; *letter != '\0'; letter++) {
        hash = hash * 65599 + (unsigned)*letter;
    }
    return hash % 100000000;
}

/* MPICH's mpi module has types of its own, in mpi_constants. */
static void describe_type(const char *type)
{
    static const char *const modules[] = {"mpi_f08_types", "mpi_constants"};
    const char *name = g_strconcat("M", g_ascii_strdown(type + 1, -1), NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(modules); i++) {
        g_string_append_printf(output_source("bindings.c"), "FORTRAN_TYPE(%s, %s, %s, %u)\n",
                               modules[i], name,
                               strcmp(type, "MPI_Status") == 0 ? type : "MPI_Fint",
                               type_hash(g_strconcat(modules[i], "_", name, NULL)));
    }
}

/* A handle can be compared with another, or as in MPICH with an integer on either side. */
static void write_operator(const char *type, const char *operator, const char * word)
{
    const char *handle = g_strdup_printf("type(%s)", type);
    const char *forms[][3] = {{g_strdup_printf("%s_%s", type, word), handle, handle},
                              {g_strdup_printf("%s_f08_%s_f", type, word), handle, "integer"},
                              {g_strdup_printf("%s_f_%s_f08", type, word), "integer", handle}};
    const char *symbol = g_strconcat("mpi_handle_", word, "_", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        const char *name = forms[i][0];
        g_string_append_printf(output_source("mpi_f08_types.inc"),
                               "interface operator(%s)\n"
                               "elemental logical function %s(left, right)\nimport\n"
                               "%s, intent(in) :: left\n%s, intent(in) :: right\n"
                               "end function\nend interface\nprivate :: %s\n",
                               operator, name, forms[i][1], forms[i][2], name);
        fortran_alias(symbol, "%s", fortran_symbol(name));
        fortran_alias(symbol, "__mpi_f08_types_MOD_%s", g_ascii_strdown(name, -1));
    }
    fortran_alias(symbol, "__mpi_constants_MOD_%s%s", g_ascii_strdown(type + strlen("MPI_"), -1),
                  word);
}

void write_fortran_handles(void)
{
    for (const char *const *type = fortran_handle_types; *type != NULL; type++) {
        g_string_append_printf(output_source("mpi_f08_types.inc"),
                               "type, bind(C) :: %s\ninteger(c_int) :: MPI_VAL\nend type\n", *type);
        write_operator(*type, "==", "eq");
        write_operator(*type, "/=", "neq");
        describe_type(*type);
    }
    describe_type("MPI_Status");
}
