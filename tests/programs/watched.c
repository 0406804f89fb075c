/* Lets a test watch and hold a run on the host: watched FOLDER NAME
 *
 * It adds "+NAME" and "-NAME" to FOLDER/log as it starts and ends, and between them waits for as
 * long as there is a file FOLDER/hold-NAME. A name that starts with "big" takes 100 MiB. */
#include <mpi.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static char *volatile memory;

static void note(const char *folder, char sign, const char *name)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/log", folder);
    FILE *log = fopen(path, "a");
    if (log == NULL) {
        exit(1);
    }
    fprintf(log, "%c%s ", sign, name);
    fclose(log);
}

/* The kernel writes the digits, so that the counted time does not depend on how many there are. */
static void print_name_and_pid(const char *name)
{
    char line[256];
    size_t length = (size_t)snprintf(line, sizeof line / 2, "%s ", name);
    length += (size_t)readlink("/proc/self", line + length, sizeof line / 4);
    line[length++] = '\n';
    if (write(STDOUT_FILENO, line, length) < 0) {
        exit(1);
    }
}

/* A rank's own sleeps take only emulated time. */
static void let_host_time_pass(void)
{
    if (fork() == 0) {
        usleep(20000);
        _exit(0);
    }
    wait(NULL);
}

int main(int argc, char **argv)
{
    int rank = 0;
    char hold[4096];
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    snprintf(hold, sizeof hold, "%s/hold-%s", argv[1], argv[2]);
    if (rank == 0) {
        size_t bytes = strncmp(argv[2], "big", 3) == 0 ? 100 << 20 : 1;
        memory = memset(malloc(bytes), 1, bytes);
        print_name_and_pid(argv[2]);
        note(argv[1], '+', argv[2]);
        while (access(hold, F_OK) == 0) {
            let_host_time_pass();
        }
        note(argv[1], '-', argv[2]);
    }
    MPI_Finalize();
    return 0;
}
