#include "runtime/libc/common/by_hand.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    EXIT_BAD_USAGE = 2
};

static long number_in(const char *variable)
{
    const char *value = getenv(variable);
    return value != NULL ? strtol(value, NULL, 10) : 0;
}

/* The variable by which a launcher says that it started several processes, or NULL. A batch script
 * has none of these: SLURM_NTASKS, which it has, only describes the allocation. */
static const char *find_sign_of_launcher(void)
{
    static const char *const sizes[] = {
        "PMI_SIZE",        "MPI_LOCALNRANKS", "OMPI_COMM_WORLD_SIZE", "MV2_COMM_WORLD_SIZE",
        "PALS_LOCAL_SIZE", "FLUX_JOB_SIZE",   "JSM_NAMESPACE_SIZE"};
    /* For launchers that give only the rank. */
    static const char *const ranks[] = {
        "PMI_RANK",           "PMI_ID",         "PMIX_RANK",          "ALPS_APP_PE",
        "PALS_RANKID",        "FLUX_TASK_RANK", "JSM_NAMESPACE_RANK", "OMPI_COMM_WORLD_RANK",
        "MV2_COMM_WORLD_RANK"};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        if (number_in(sizes[i]) > 1) {
            return sizes[i];
        }
    }
    for (size_t i = 0; i < sizeof ranks / sizeof *ranks; i++) {
        if (number_in(ranks[i]) > 0) {
            return ranks[i];
        }
    }
    /* What is typed into the shell of 'srun --pty' runs once. */
    bool is_typed = getenv("SLURM_PTY_PORT") != NULL && number_in("SLURM_TASK_PID") != getpid();
    return number_in("SLURM_STEP_NUM_TASKS") > 1 && !is_typed ? "SLURM_STEP_NUM_TASKS" : NULL;
}

static void refuse_other_launchers(const char *program)
{
    const char *sign = find_sign_of_launcher();
    if (sign != NULL) {
        fprintf(
            stderr,
            "orrery: %s was built for Orrery, but another launcher started it (%s=%ld), so each "
            "process would be a run of one rank; start it with orrery-mpiexec, and give CMake "
            "-DMPIEXEC_EXECUTABLE=orrery-mpiexec\n",
            program, sign, number_in(sign));
        _Exit(EXIT_BAD_USAGE);
    }
}

void by_hand_run_as_one_rank(char **argv)
{
    refuse_other_launchers(argv[0]);
    static char option[] = "--by-hand";
    static char starter[PATH_MAX];
    static char program[PATH_MAX];
    Dl_info library;
    char *path = dladdr(starter, &library) != 0 ? realpath(library.dli_fname, NULL) : NULL;
    const char *slash = path != NULL ? strrchr(path, '/') : NULL;
    snprintf(starter, sizeof starter, "%.*s../bin/orrery-mpiexec",
             slash != NULL ? (int)(slash + 1 - path) : 0, slash != NULL ? path : "");
    free(path);

    size_t count = 1;
    while (argv[count] != NULL) {
        count++;
    }
    char **command = calloc(count + 3, sizeof *command);
    if (command != NULL && readlink("/proc/self/exe", program, sizeof program - 1) > 0) {
        command[0] = starter;
        command[1] = option;
        command[2] = program;
        memcpy(command + 3, argv + 1, (count - 1) * sizeof *command);
        execv(starter, command);
    }
    fprintf(stderr, "orrery: cannot start %s: %s\n", starter, strerror(errno));
    _Exit(1);
}
