/* It links no MPI. It prints its options, each line of its script that starts with "print ", and
 * the script's arguments. At the line "mpi" it opens MPI and prints its rank. */
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#define COMM_WORLD 0x44000000 /* in MPICH's ABI */
#define CALL(mpi, name, type) (__extension__(type) dlsym(mpi, name))

static void print_rank(void)
{
    void *mpi = dlopen("libmpi.so.12", RTLD_NOW);
    int rank = -1;
    CALL(mpi, "MPI_Init", int (*)(int *, char ***))(NULL, NULL);
    CALL(mpi, "MPI_Comm_rank", int (*)(int, int *))(COMM_WORLD, &rank);
    printf("%d", rank);
    CALL(mpi, "MPI_Finalize", int (*)(void))();
}

int main(int argc, char **argv)
{
    int at = 1;
    for (; at < argc && argv[at][0] == '-'; at++) {
        printf("[%s]", argv[at]);
    }
    FILE *script = at < argc ? fopen(argv[at], "r") : NULL;
    if (script == NULL) {
        return 3;
    }
    char line[256];
    while (fgets(line, sizeof line, script) != NULL) {
        line[strcspn(line, "\r\n")] = '\0';
        if (strncmp(line, "print ", strlen("print ")) == 0) {
            fputs(line + strlen("print "), stdout);
        } else if (strcmp(line, "mpi") == 0) {
            print_rank();
        }
    }
    while (++at < argc) {
        printf("(%s)", argv[at]);
    }
    return fclose(script);
}
