#include "support/printed.h"

#include <errno.h>
#include <glib.h>
#include <stdio.h>

bool printed_check(const char *command)
{
    const char *cause = fflush(stdout) != 0 ? g_strerror(errno) : "part of it was lost";
    if (ferror(stdout)) {
        fprintf(stderr, "%s: cannot write to standard output: %s\n", command, cause);
        return false;
    }
    return true;
}
