/* Says which program each rank runs, in the order of the ranks. Builds differ in STEP alone,
 * so they have other code at the same places. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifndef STEP
#define STEP 1
#endif

static int step(int number)
{
    return number + STEP;
}

static void append_info(char *line, size_t room, const char *key)
{
    char value[200] = "";
    int is_set = 0;
    MPI_Info_get(MPI_INFO_ENV, key, sizeof value - 1, value, &is_set);
    const char *slash = strrchr(value, '/');
    snprintf(line + strlen(line), room - strlen(line), " [%s]", slash != NULL ? slash + 1 : value);
}

int main(void)
{
    int rank = 0;
    int size = 0;
    int *number = NULL;
    int is_set = 0;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_APPNUM, (void *)&number, &is_set);
    int (*volatile function)(int) = step;
    for (int turn = 0; turn < size; turn++) {
        MPI_Barrier(MPI_COMM_WORLD);
        char line[1000];
        snprintf(line, sizeof line, "%d+%d", *number, function(function(0)) / 2);
        append_info(line, sizeof line, "command");
        append_info(line, sizeof line, "argv");
        append_info(line, sizeof line, "maxprocs");
        if (turn == rank) {
            fprintf(stdout, "%s%s%s\n", line, getenv("OWN") != NULL ? getenv("OWN") : "",
                    access("here", F_OK) == 0 ? " here" : "");
        }
    }
    return MPI_Finalize();
}
