/* A job's ranks are fixed when it starts, so the calls that would add or reach others are refused.
 */
#include "models/libraries/mpi/comm/comm.h"

/* NOLINTBEGIN(misc-unused-parameters): a refusal looks at none but the communicators. */
#pragma GCC diagnostic ignored "-Wunused-parameter"

static int refuse(MPI_Comm comm, MPI_Comm *result)
{
    comm_find(comm); /* so that the error goes to its handler */
    if (result != NULL) {
        *result = MPI_COMM_NULL;
    }
    return RAISE(MPI_ERR_UNSUPPORTED_OPERATION,
                 "Orrery neither spawns ranks nor connects jobs; start all programs together, as "
                 "in 'mpiexec -n 1 a : -n 4 b'");
}

#define DEFINE_REFUSAL(name, comm, result, ...)                                                    \
    int name(__VA_ARGS__)                                                                          \
    {                                                                                              \
        ENTER();                                                                                   \
        return refuse(comm, result);                                                               \
    }

DEFINE_REFUSAL(MPI_Comm_spawn, comm, intercomm, const char *command, char **argv, int maxprocs,
               MPI_Info info, int root, MPI_Comm comm, MPI_Comm *intercomm, int *errcodes)
DEFINE_REFUSAL(MPI_Comm_spawn_multiple, comm, intercomm, int count, char **commands, char ***argv,
               const int *maxprocs, const MPI_Info *info, int root, MPI_Comm comm,
               MPI_Comm *intercomm, int *errcodes)
DEFINE_REFUSAL(MPI_Comm_accept, comm, newcomm, const char *port_name, MPI_Info info, int root,
               MPI_Comm comm, MPI_Comm *newcomm)
DEFINE_REFUSAL(MPI_Comm_connect, comm, newcomm, const char *port_name, MPI_Info info, int root,
               MPI_Comm comm, MPI_Comm *newcomm)
DEFINE_REFUSAL(MPI_Comm_join, MPI_COMM_NULL, intercomm, int fd, MPI_Comm *intercomm)
DEFINE_REFUSAL(MPI_Open_port, MPI_COMM_NULL, NULL, MPI_Info info, char *port_name)
DEFINE_REFUSAL(MPI_Close_port, MPI_COMM_NULL, NULL, const char *port_name)
DEFINE_REFUSAL(MPI_Publish_name, MPI_COMM_NULL, NULL, const char *service_name, MPI_Info info,
               const char *port_name)
DEFINE_REFUSAL(MPI_Unpublish_name, MPI_COMM_NULL, NULL, const char *service_name, MPI_Info info,
               const char *port_name)
DEFINE_REFUSAL(MPI_Lookup_name, MPI_COMM_NULL, NULL, const char *service_name, MPI_Info info,
               char *port_name)
/* NOLINTEND(misc-unused-parameters) */

int MPI_Comm_get_parent(MPI_Comm *parent)
{
    ENTER();
    REQUIRE_POINTER(parent);
    *parent = MPI_COMM_NULL;
    return MPI_SUCCESS;
}

int MPI_Comm_disconnect(MPI_Comm *comm)
{
    ENTER();
    REQUIRE_POINTER(comm);
    TRY(MPI_Barrier(*comm));
    return MPI_Comm_free(comm);
}
