#pragma once

#include "runtime/libc/common/replace.h"

/* Makes the run that the orrery command has set up; argv[1] is the program. */
EXPORT int orrery_launch(int argc, char **argv);

/* The running rank's program calls these, through the shims, as it starts and ends. */
__attribute__((noreturn)) void rank_run_main(int (*main_function)(int, char **, char **));
__attribute__((noreturn)) void rank_exit(int status);
