#include "tools/orrery/run/environment.h"

#include "support/arena.h"
#include "support/install.h"

#define STATIC_TLS_BYTES_PER_RANK 256

char **environment_for(const launch_t *launch)
{
    const char *own = g_getenv("LD_LIBRARY_PATH");
    const char *path = arena_printf("%s%s%s", install_path("lib/orrery/runtime"),
                                    own != NULL && *own != '\0' ? ":" : "", own != NULL ? own : "");
    /* Fortran would otherwise hold a rank's output back until every rank had ended. */
    char **environment =
        g_environ_setenv(g_get_environ(), "GFORTRAN_UNBUFFERED_PRECONNECTED", "y", FALSE);
    if (!launch->copies_program) {
        return g_environ_setenv(environment, "LD_LIBRARY_PATH", path, TRUE);
    }
    /* Only a rank's own thread is charged, so all OpenMP work goes there. */
    if (g_getenv("OMP_THREAD_LIMIT") == NULL) {
        environment = g_environ_setenv(environment, "OMP_THREAD_LIMIT", "1", TRUE);
        environment = g_environ_setenv(environment, "OMP_NUM_THREADS", "1", TRUE);
    }
    /* Each rank's OpenMP runtime needs room that glibc sets aside only at the start. */
    const char *tunables = g_getenv("GLIBC_TUNABLES");
    environment = g_environ_setenv(environment, "GLIBC_TUNABLES",
                                   arena_printf("glibc.rtld.optional_static_tls=%d%s%s",
                                                STATIC_TLS_BYTES_PER_RANK * (launch->ranks + 2),
                                                tunables != NULL ? ":" : "",
                                                tunables != NULL ? tunables : ""),
                                   TRUE);
    return g_environ_setenv(environment, "LD_LIBRARY_PATH",
                            arena_printf("%s:%s", launch->scratch_folder, path), TRUE);
}
