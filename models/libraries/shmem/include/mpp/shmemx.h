/* shmemx.h in the folder where Cray kept it. */
#include <shmemx.h>
