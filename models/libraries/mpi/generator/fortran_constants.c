/* Writes mpif.h, whose every line suits both fixed and free form, and the modules' constants. */
#include "models/libraries/mpi/generator/fortran.h"

#include <stdlib.h>
#include <string.h>

typedef struct constant {
    const char *name;
    const char *type; /* of a handle; empty for a number */
    int value;
} constant_t;

/* Those that mpi.h does not have. */
static const constant_t own_constants[] = {{"MPI_INTEGER_KIND", "", 4}, {"MPI_ADDRESS_KIND", "", 8},
                                           {"MPI_OFFSET_KIND", "", 8},  {"MPI_COUNT_KIND", "", 8},
                                           {"MPI_STATUS_SIZE", "", 5},  {"MPI_SOURCE", "", 3},
                                           {"MPI_TAG", "", 4},          {"MPI_ERROR", "", 5}};

/* fortran/sentinels.c knows these places. */
static const char common_blocks[] =
    "      integer MPI_BOTTOM, MPI_IN_PLACE, MPI_BUFFER_AUTOMATIC(1)\n"
    "      integer MPI_STATUS_IGNORE(MPI_STATUS_SIZE)\n"
    "      integer MPI_STATUSES_IGNORE(MPI_STATUS_SIZE,1)\n"
    "      integer MPI_UNWEIGHTED(1), MPI_WEIGHTS_EMPTY(1)\n"
    "      integer MPI_ERRCODES_IGNORE(1)\n"
    "      character MPI_ARGVS_NULL(1,1), MPI_ARGV_NULL(1)\n"
    "      common /mpipriv1/ MPI_BOTTOM, MPI_IN_PLACE, MPI_STATUS_IGNORE\n"
    "      common /mpipriv2/ MPI_STATUSES_IGNORE, MPI_ERRCODES_IGNORE\n"
    "      common /mpiprivc/ MPI_ARGVS_NULL, MPI_ARGV_NULL\n"
    "      common /mpifcmb5/ MPI_UNWEIGHTED\n"
    "      common /mpifcmb9/ MPI_WEIGHTS_EMPTY\n"
    "      common /mpifcmba/ MPI_BUFFER_AUTOMATIC\n";

static void declare_classic(const char *type, const char *name, const char *value)
{
    g_string_append_printf(output_source("mpi_constants.inc"),
                           "      %s %s\n      parameter (%s=%s)\n", type, name, name, value);
}

static void write_constant(const constant_t *constant)
{
    GString *f08 = output_source("mpi_f08_constants.inc");
    const char *name = constant->name;
    const char *type =
        strcmp(name, "MPI_DISPLACEMENT_CURRENT") == 0 ? "integer(MPI_OFFSET_KIND)" : "integer";
    declare_classic(type, name, g_strdup_printf("%d", constant->value));
    if (*constant->type == '\0') {
        g_string_append_printf(f08, "%s, parameter :: %s = %d\n", type, name, constant->value);
        return;
    }
    g_string_append_printf(f08, "type(%s), parameter :: %s = %s(%d)\n", constant->type, name,
                           constant->type, constant->value);
    g_string_append_printf(output_source("bindings.c"), "FORTRAN_CONSTANT(%s, %d);\n",
                           g_ascii_strdown(name, -1), constant->value);
}

/* A string needs no room for a null character, and a predefined key is the number after C's. */
static int value_in_fortran(const char *name, const char *type, const char *text)
{
    int value = (int)strtol(text, NULL, 0);
    if (*type == '\0' && g_str_has_prefix(name, "MPI_MAX_")) {
        return value - 1;
    }
    return value + (*type == '\0' && g_str_has_prefix(text, "0x6"));
}

static void write_callback(const char *name)
{
    const char *symbol = fortran_symbol(name);
    if (g_str_has_suffix(name, "_FN_NULL_C")) {
        symbol = fortran_symbol("MPI_CONVERSION_FN_NULL");
    } else {
        g_string_append_printf(output_source("mpi_constants.inc"), "      external %s\n", name);
    }
    fortran_alias_spellings(name, symbol);
    fortran_alias(symbol, "__mpi_f08_callbacks_MOD_%s", g_ascii_strdown(name, -1));
}

/* A macro is a number, a handle, or the name of an earlier one. Those for pointers are skipped. */
static void write_macro(GHashTable *earlier, const char *name, const char *text)
{
    char **parts = g_regex_split_simple("^\\(*(?:(MPI_\\w+)\\)|())(-?\\d\\w*)\\)?$", text, 0, 0);
    constant_t *constant = g_new(constant_t, 1);
    if (strstr(name, "_FN") != NULL) {
        write_callback(name);
        return;
    }
    if (g_hash_table_contains(earlier, text)) {
        *constant = *(const constant_t *)g_hash_table_lookup(earlier, text);
    } else if (g_strv_length(parts) > 3) {
        *constant = (constant_t){NULL, parts[1], value_in_fortran(name, parts[1], parts[3])};
    } else {
        return;
    }
    constant->name = name;
    g_hash_table_insert(earlier, (void *)name, constant);
    write_constant(constant);
}

void write_fortran_constants(const GArray *table, const char *header)
{
    for (size_t i = 0; i < G_N_ELEMENTS(own_constants); i++) {
        write_constant(&own_constants[i]);
    }
    GHashTable *earlier = g_hash_table_new(g_str_hash, g_str_equal);
    for (char **line = g_strsplit(header, "\n", -1); *line != NULL; line++) {
        if (matches("^#define MPI_(?!T_|F_)\\w+ ", *line)) {
            char **words = g_strsplit(*line, " ", 3);
            write_macro(earlier, words[1], words[2]);
        }
    }
    declare_classic("logical", "MPI_SUBARRAYS_SUPPORTED", ".false.");
    declare_classic("logical", "MPI_ASYNC_PROTECTS_NONBLOCKING", ".false.");
    g_string_append(output_source("mpi_constants.inc"), common_blocks);

    GString *text = output_header("mpif.h");
    g_string_append_printf(text, "! Orrery's MPI for Fortran, generated from mpi.h.\n%s",
                           output_source("mpi_constants.inc")->str);
    FOR_EACH_FUNCTION (function, table) {
        if (fortran_has_form(function, FORM_CLASSIC) && strcmp(function->result, "int") != 0) {
            g_string_append_printf(text, "      %s %s, P%s\n      external %s, P%s\n",
                                   fortran_result_type(function), function->name, function->name,
                                   function->name, function->name);
        }
    }
}
