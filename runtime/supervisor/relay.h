/* Programs seldom check that their output was written. So output that is bound for a file goes
 * there through a pipe and this process, which does check. */
#pragma once

#include <stdbool.h>

/* Puts pipes in place of this process's stdout and stderr, for its children to inherit. Terminals
 * and pipes are left as they are. False on failure, with errno set. */
bool relay_open(void);

/* Starts copying. It takes threads, so call it after the fork. */
void relay_start(void);

/* Copies what is left, and stops until the next start. Returns the errno value of the first write
 * that failed, or 0. */
int relay_finish(void);
