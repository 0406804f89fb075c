/* pshmem.h in the folder where Cray kept it. */
#include <pshmem.h>
