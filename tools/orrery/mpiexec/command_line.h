/* The command line of mpiexec, in the words of MPICH's, Open MPI's and Intel MPI's launchers. */
#pragma once

#include "tools/orrery/mpiexec/layout.h"

/* What stands between two colons. */
typedef struct context {
    GPtrArray *program;        /* and its arguments */
    int ranks;                 /* 0 where not given */
    GPtrArray *variables;      /* NAME=VALUE, from -env or -x */
    GPtrArray *hosts;          /* of host_t */
    const char *host_option;   /* the one that gave them, or NULL */
    const char *folder, *path; /* -wdir and -path, or NULL */
} context_t;

typedef struct command_line {
    layout_request_t request;  /* without the ranks and the hosts, which the contexts have */
    GPtrArray *for_exec;       /* the options of 'orrery exec', word by word */
    GPtrArray *contexts;       /* at least one */
    GPtrArray *global;         /* NAME=VALUE, from -genv; a context's own variables win */
    GPtrArray *inherited;      /* the only variables to pass on; NULL for all */
    const char *folder, *path; /* -gwdir and -gpath, or NULL */
    const char *file;          /* with more of the command line, yet to be read; or NULL */
    bool wants_help, wants_version, merges_stderr, has_no_input, is_by_hand;
} command_line_t;

bool command_line_read(char **argv, command_line_t *line, GError **error);
