/* Writes the other names of the procedures in fortran/own_procedures.c, and of the conversions of
 * statuses. MPICH's modules contain these, so its programs call them by the modules' names. */
#include "models/libraries/mpi/generator/fortran.h"

/* The endings in MPICH 4.0 and in later releases. A "v" follows for an array. */
static const struct {
    int bytes;
    const char *endings;
} classic_sizes[] = {
    {1, "ch ch1 i1"}, {2, "i2"}, {4, "i i4 l l4 r r4"}, {8, "cx cx8 d i8 r8"}, {16, "cx16"}};

static const char f08_sizes[] = "character logical xint8 xint16 xint32 xint64 xreal32 xreal64 "
                                "xreal128 xcomplex32 xcomplex64 xcomplex128";

void write_fortran_own_names(void)
{
    fortran_alias_spellings("MPI_F_sync_reg", "mpi_f_sync_reg_");
    fortran_alias("mpi_f_sync_reg_f08ts_", "pmpir_f_sync_reg_f08ts_");
    for (size_t i = 0; i < G_N_ELEMENTS(classic_sizes); i++) {
        const char *symbol = g_strdup_printf("mpi_sizeof_%d_", classic_sizes[i].bytes);
        for (char **ending = g_strsplit(classic_sizes[i].endings, " ", -1); *ending; ending++) {
            fortran_alias(symbol, "__mpi_sizeofs_MOD_mpi_sizeof_%s", *ending);
            fortran_alias(symbol, "__mpi_sizeofs_MOD_mpi_sizeof_%sv", *ending);
        }
    }
    for (char **ending = g_strsplit(f08_sizes, " ", -1); *ending != NULL; ending++) {
        fortran_alias("mpi_sizeof_f08ts_", "__mpi_f08_types_MOD_mpi_sizeof_%s", *ending);
    }
    for (char **way = g_strsplit("f2f08 f082f", " ", -1); *way != NULL; way++) {
        const char *symbol = g_strdup_printf("mpi_status_%s_", *way);
        fortran_alias(symbol, "__mpi_f08_types_MOD_mpi_status_%s", *way);
        fortran_alias(symbol, "__mpi_f08_types_MOD_pmpi_status_%s", *way);
    }
}
