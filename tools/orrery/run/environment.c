#include "tools/orrery/run/environment.h"

#include "runtime/binary/small_library.h"
#include "support/arena.h"
#include "support/files.h"
#include "support/install.h"
#include "support/list.h"

/* For the libraries that programs open, beyond what glibc keeps for those anyway. */
#define SPARE_STATIC_TLS_BYTES 512

/* It has no bytes if no program needs it. */
static small_library_t tls_room(const run_t *run, const launch_t *launch)
{
    size_t bytes = 0;
    size_t alignment = 1;
    LIST_FOR_EACH (const part_t, part, run->parts) {
        const needs_t *needs = &part->program->needs;
        bytes = MAX(bytes, needs->room_bytes);
        alignment = MAX(alignment, needs->room_alignment);
    }
    bool is_needed = bytes > 0 && launch->copies_program && !stack_is_smpi(run->stack);
    return (small_library_t){.tls_bytes = is_needed ? (bytes / alignment + 1) * alignment : 0,
                             .tls_alignment = alignment};
}

bool environment_prepare(const run_t *run, const launch_t *launch, GError **error)
{
    small_library_t room = tls_room(run, launch);
    return room.tls_bytes == 0 ||
           small_library_write(&room, path_join(launch->scratch_folder, TLS_ROOM_LIBRARY), error);
}

/* Puts the item before those that the user has given the variable. */
static char **prepend(char **environment, const char *name, const char *item)
{
    const char *own = g_environ_getenv(environment, name);
    return g_environ_setenv(environment, name,
                            own != NULL && *own != '\0' ? arena_printf("%s:%s", item, own) : item,
                            TRUE);
}

static char **set_threads(char **environment, const run_t *run)
{
    int threads = run->threads.given;
    /* SimGrid charges only a rank's own thread, so all OpenMP work goes there. */
    if (stack_is_smpi(run->stack) && g_getenv("OMP_THREAD_LIMIT") == NULL) {
        environment = g_environ_setenv(environment, "OMP_THREAD_LIMIT", "1", TRUE);
        threads = 1;
    }
    return threads > 0
               ? g_environ_setenv(environment, THREADS_VARIABLE, arena_printf("%d", threads), TRUE)
               : environment;
}

char **environment_for(const run_t *run, const launch_t *launch)
{
    /* Fortran would otherwise hold a rank's output back until every rank had ended. */
    char **environment =
        g_environ_setenv(g_get_environ(), "GFORTRAN_UNBUFFERED_PRECONNECTED", "y", FALSE);
    environment = prepend(environment, "LD_LIBRARY_PATH", install_path("lib/orrery/runtime"));
    if (!launch->copies_program) {
        return environment;
    }
    environment = set_threads(environment, run);
    /* The programs' templates may need static TLS, which glibc sets aside only at the start. */
    size_t room = tls_room(run, launch).tls_bytes;
    size_t spare = SPARE_STATIC_TLS_BYTES;
    LIST_FOR_EACH (const part_t, part, run->parts) {
        spare += part->program->needs.tls_bytes;
    }
    environment = prepend(environment, "GLIBC_TUNABLES",
                          arena_printf("glibc.rtld.optional_static_tls=%zu", spare));
    if (room > 0) {
        environment = prepend(environment, "LD_PRELOAD", TLS_ROOM_LIBRARY);
    }
    return prepend(environment, "LD_LIBRARY_PATH", launch->scratch_folder);
}
