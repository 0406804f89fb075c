/* The command line of mpiexec, in the words of MPICH's, Open MPI's and Intel MPI's launchers. */
#pragma once

#include "tools/orrery/mpiexec/layout.h"

typedef struct command_line {
    layout_request_t request;
    GPtrArray *for_exec;       /* the options of 'orrery exec', word by word */
    GPtrArray *program;        /* and its arguments */
    GPtrArray *global, *local; /* NAME=VALUE, from -genv and from -env or -x, which win */
    GPtrArray *inherited;      /* the only variables to pass on; NULL for all */
    const char *folder, *path; /* -wdir and -path, or NULL */
    const char *host_option;   /* the one that gave the hosts, or NULL */
    bool wants_help, wants_version, merges_stderr, has_no_input, is_by_hand;
} command_line_t;

bool command_line_read(char **argv, command_line_t *line, GError **error);
