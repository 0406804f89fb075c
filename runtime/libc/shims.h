/* All ranks share one C library. liborrery comes before it, and replaces the functions that would
 * show the host's time, end the whole process, or mix up the ranks' state. A call that does not
 * come from a rank's program goes on to the real function. */
#pragma once

#include "models/engine/engine.h"
#include "models/hardware/core/cpu.h"
#include "runtime/launch/launch.h"
#include "runtime/launch/program.h"

#include <stdio.h>

/* What each rank has in place of the C library's state. */
typedef struct libc_state {
    _Alignas(CACHE_LINE_BYTES) FILE *streams[3];
    const char *folder; /* interned */
    int optind, opterr, optopt;
    char *optarg;
    int scan_start, scan_calls, scan_optind; /* of getopt, so that a scan can be taken up again */
    char *strtok_rest;
    struct generators *generators;
    GRand *entropy;
    struct exit_handler *thread_handlers, *exit_handlers; /* the first are for thread_local */
} libc_state_t;

/* Without `isolates`, for built-in programs, ranks share the standard streams and getopt. */
void shims_init(int ranks, bool isolates);
void shims_switch_to(int rank);
void shims_flush_rank(void);

/* Makes it the running rank's working folder, and first creates it if need be. */
bool shims_enter_folder(const char *folder);

/* The running rank's, if its program is the caller; otherwise NULL. */
libc_state_t *shims_caller(void);

/* For the calls that ask the dynamic linker about a rank's copy of the program. */
extern const replacement_t shims_linker_replacements[];
