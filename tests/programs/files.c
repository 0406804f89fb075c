/* Uses files and variables as its arguments say, in pairs: files ACTION NAME [ACTION NAME]...
 *
 * It makes as many barriers as the numbers that it reads add up to, and prints that sum. */
#include <mpi.h>

#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static long number_in(const char *text)
{
    return text != NULL ? strtol(text, NULL, 10) : 0;
}

/* With "r+", as Fortran does even for its input. */
static long read_number(const char *path, const char *mode)
{
    char line[64] = "";
    FILE *file = fopen(path, mode);
    long number = file != NULL ? number_in(fgets(line, sizeof line, file)) : 0;
    if (file != NULL) {
        fclose(file);
    }
    return number;
}

static void write_number(const char *path, const char *mode, double number)
{
    FILE *file = fopen(path, mode);
    if (file == NULL) {
        exit(3);
    }
    fprintf(file, "%g\n", number);
    fclose(file);
}

static long search(char **environment, const char *name)
{
    while (*environment != NULL && strncmp(*environment, name, strlen(name)) != 0) {
        environment++;
    }
    return *environment != NULL ? number_in(strchr(*environment, '=') + 1) : 0;
}

static long count_matches(const char *pattern)
{
    glob_t found = {0};
    long count = glob(pattern, 0, NULL, &found) == 0 ? (long)found.gl_pathc : 0;
    globfree(&found);
    return count;
}

/* Returns what it read. */
static long act(const char *action, const char *name, char **environment)
{
    int failure = 0;
    if (strcmp(action, "read") == 0 || strcmp(action, "open") == 0) {
        return read_number(name, *action == 'r' ? "r" : "r+");
    }
    if (strcmp(action, "getenv") == 0 || strcmp(action, "envp") == 0) {
        return *action == 'g' ? number_in(getenv(name)) : search(environment, name);
    }
    if (strcmp(action, "update") == 0) {
        long number = read_number(name, "r") + 1;
        write_number("update.tmp", "w", (double)number);
        return rename("update.tmp", name) == 0 ? number : -1;
    }
    if (strcmp(action, "exists") == 0 || strcmp(action, "runnable") == 0) {
        return access(name, *action == 'e' ? F_OK : X_OK) == 0;
    }
    if (strcmp(action, "glob") == 0) {
        return count_matches(name);
    }
    if (strcmp(action, "write") == 0 || strcmp(action, "append") == 0) {
        write_number(name, *action == 'w' ? "w" : "a", MPI_Wtime());
    } else if (strcmp(action, "enter") == 0) {
        failure = mkdir(name, 0777) != 0 || chdir(name) != 0;
    } else if (strcmp(action, "remove") == 0) {
        failure = remove(name);
    } else if (strcmp(action, "system") == 0) {
        failure = system(name); /* NOLINT(cert-env33-c) */
    } else if (strcmp(action, "print") == 0) {
        for (long line = number_in(name); line > 0; line--) {
            printf("sum %ld\n", line);
        }
    }
    if (failure != 0) {
        exit(3);
    }
    return 0;
}

int main(int argc, char **argv, char **environment)
{
    int rank = 0;
    long sum = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Barrier(MPI_COMM_WORLD);
    for (int i = 1; rank == 0 && i + 1 < argc; i += 2) {
        sum += act(argv[i], argv[i + 1], environment);
    }
    MPI_Bcast(&sum, 1, MPI_LONG, 0, MPI_COMM_WORLD);
    for (long i = 0; i < sum; i++) {
        MPI_Barrier(MPI_COMM_WORLD);
    }
    if (rank == 0) {
        printf("sum %ld\n", sum);
    }
    MPI_Finalize();
    return 0;
}
