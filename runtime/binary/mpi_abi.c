#include "runtime/binary/mpi_abi.h"

#include <string.h>

/* The first three are the usual names, and the others Debian's. */
const char *const mpich_libraries[] = {"libmpi.so.12",
                                       "libmpifort.so.12",
                                       "libmpicxx.so.12",
                                       "libmpich.so.12",
                                       "libmpichfort.so.12",
                                       "libmpichcxx.so.12",
                                       NULL};

bool mpi_abi_is_mpich(const char *library)
{
    return g_regex_match_simple("(^|/)libmpi(ch)?(fort|cxx)?\\.so(\\.12(\\.\\d+)*)?$", library,
                                G_REGEX_RAW, 0);
}

bool mpi_abi_is_needed_by(const elf_image_t *image)
{
    const char *name = NULL;
    for (int i = 0; (name = elf_image_needed_library(image, i)) != NULL; i++) {
        if (strcmp(name, ORRERY_SONAME) == 0 || g_strv_contains(mpich_libraries, name)) {
            return true;
        }
    }
    return false;
}

/* With those of the Fortran modules, the C++ bindings and the common blocks of mpif.h. */
bool mpi_abi_has_name(const char *symbol)
{
    static const char *const starts[] = {"mpi_",     "pmpi_",     "mpix_",   "pmpix",  "mpir",
                                         "pmpir_",   "mpii_",     "qmpi_",   "__mpi_", "_ZN3MPI",
                                         "_ZNK3MPI", "_ZTVN3MPI", "mpipriv", "mpifcmb"};
    for (size_t i = 0; i < G_N_ELEMENTS(starts); i++) {
        if (g_ascii_strncasecmp(symbol, starts[i], strlen(starts[i])) == 0) {
            return true;
        }
    }
    return false;
}
