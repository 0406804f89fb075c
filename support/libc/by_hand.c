#include "support/libc/by_hand.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void by_hand_run_as_one_rank(char **argv)
{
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
    char **command = calloc(count + 2, sizeof *command);
    if (command != NULL && readlink("/proc/self/exe", program, sizeof program - 1) > 0) {
        command[0] = starter;
        command[1] = program;
        memcpy(command + 2, argv + 1, (count - 1) * sizeof *command);
        execv(starter, command);
    }
    fprintf(stderr, "orrery: cannot start %s: %s\n", starter, strerror(errno));
    _Exit(1);
}
