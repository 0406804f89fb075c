/* Stops a process, and all that it starts, at each system call that names a file. A seccomp filter
 * picks those calls, so all others run at full speed; ptrace reads and replaces their paths. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

/* What a call does with a path. One that does none of these only asks about the file. */
enum {
    USE_READS = 1,
    USE_CHANGES = 2,
    USE_DISCARDS = 4, /* what the file held */
    USE_CREATES = 8,  /* and fails if it exists */
    USE_EXECUTES = 16,
    USE_LINK_ITSELF = 32 /* not what a symbolic link points to */
};

/* Gets an absolute path. Returns one for the call to use instead, which the tracer frees, or NULL.
 */
typedef char *path_handler_t(const char *path, int use);

/* For the parent, while the child waits. False if the host forbids it. */
bool tracer_attach(pid_t child);

/* For the child, once it is traced. */
bool tracer_install_filter(void);

/* Until the child ends, traced or not, or with -1 until all have. Returns its wait status. */
int tracer_follow(pid_t child, path_handler_t *handle);
