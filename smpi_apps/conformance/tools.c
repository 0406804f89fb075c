/* The interface for tools, against what the parameter that it reads does to a test. */
#include "conformance.h"

void test_tools(void)
{
    int index = -1;
    int count = 0;
    CHECK(MPI_T_cvar_get_num(&count) == MPI_T_ERR_NOT_INITIALIZED);
    MPI_T_init_thread(MPI_THREAD_SINGLE, &(int){0});
    CHECK(MPI_T_cvar_get_index("mpi.unheard_of", &index) == MPI_T_ERR_INVALID_NAME);
    CHECK(MPI_T_cvar_get_index("mpi.poll_time", &index) == MPI_SUCCESS);

    char name[5];
    int room = sizeof name;
    MPI_Datatype type = MPI_DATATYPE_NULL;
    MPI_T_cvar_get_info(index, name, &room, NULL, &type, NULL, NULL, NULL, NULL, NULL);
    CHECK(strcmp(name, "mpi.") == 0 && type == MPI_DOUBLE);

    MPI_T_cvar_handle handle = MPI_T_CVAR_HANDLE_NULL;
    double poll_time = 0;
    MPI_T_cvar_handle_alloc(index, NULL, &handle, &count);
    MPI_T_cvar_read(handle, &poll_time);
    double start = MPI_Wtime();
    MPI_Iprobe(0, 0, MPI_COMM_SELF, &(int){0}, MPI_STATUS_IGNORE);
    CHECK(count == 1 && poll_time > 0 && MPI_Wtime() - start >= 0.99 * poll_time);
    CHECK(MPI_T_cvar_write(handle, &poll_time) == MPI_T_ERR_CVAR_SET_NEVER);
    MPI_T_cvar_handle_free(&handle);
    CHECK(MPI_T_finalize() == MPI_SUCCESS);
}
