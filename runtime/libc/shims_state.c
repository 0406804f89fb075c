/* The functions of the C library that remember something between calls. */
#include "runtime/libc/common/generators.h"
#include "runtime/libc/shims.h"

#include <orrery.h>

#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Threads that programs start share one set. */
generators_t *generators_open(void)
{
    static generators_t outside;
    libc_state_t *state = shims_caller();
    if (state != NULL && state->generators == NULL) {
        state->generators = g_new0(generators_t, 1);
    }
    return state != NULL ? state->generators : &outside;
}

void generators_close(void)
{
}

/* Fortran's RANDOM_NUMBER seeds itself from this. */
EXPORT int getentropy(void *buffer, size_t length)
{
    FIND_REAL(getentropy);
    if (shims_caller() == NULL) {
        return real(buffer, length);
    }
    libc_state_t *own = shims_caller();
    if (own->entropy == NULL) {
        own->entropy =
            g_rand_new_with_seed_array((guint32[]){orrery_seed(), (guint32)rank_self()}, 2);
    }
    for (size_t i = 0; i < length; i++) {
        ((unsigned char *)buffer)[i] = (unsigned char)g_rand_int(own->entropy);
    }
    return 0;
}

EXPORT char *strtok(char *s, const char *delim)
{
    static _Thread_local char *outside;
    return strtok_r(s, delim, shims_caller() != NULL ? &shims_caller()->strtok_rest : &outside);
}

typedef struct scan {
    int (*next)(int, char *const *, const char *, const struct option *, int *);
    int argc;
    char *const *argv;
    const char *letters;
    const struct option *options;
} scan_t;

/* glibc hides part of a scan's state. It is reset, and the rank's calls so far are replayed. */
static void resume_scan(libc_state_t *state, const scan_t *scan)
{
    int reports_errors = opterr;
    int position = optind;
    opterr = optind = 0;
    scan->next(1, scan->argv, scan->letters, scan->options, NULL);
    optind = state->scan_calls > 0 ? state->scan_start : position;
    for (int i = 0; i < state->scan_calls; i++) {
        scan->next(scan->argc, scan->argv, scan->letters, scan->options, NULL);
    }
    optind = position;
    opterr = reports_errors;
}

static int next_option(const scan_t *scan, int *longindex)
{
    static const libc_state_t *last_user;
    libc_state_t *state = shims_caller();
    if (state != NULL && (state->scan_calls == 0 || optind < state->scan_optind)) {
        state->scan_start = optind;
        state->scan_calls = 0;
    }
    if (state != NULL && state != last_user) {
        resume_scan(state, scan);
    }
    last_user = state;
    int option = scan->next(scan->argc, scan->argv, scan->letters, scan->options, longindex);
    if (state != NULL) {
        state->scan_calls = option != -1 ? state->scan_calls + 1 : 0;
        state->scan_optind = optind;
    }
    return option;
}

/* glibc's headers give the parameters reserved names.
 * NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
EXPORT int getopt_long(int argc, char *const *argv, const char *letters,
                       const struct option *options, int *longindex)
{
    FIND_REAL(getopt_long);
    return next_option(&(scan_t){real, argc, argv, letters, options}, longindex);
}

EXPORT int getopt_long_only(int argc, char *const *argv, const char *letters,
                            const struct option *options, int *longindex)
{
    FIND_REAL(getopt_long_only);
    return next_option(&(scan_t){real, argc, argv, letters, options}, longindex);
}

EXPORT int getopt(int argc, char *const *argv, const char *letters)
{
    return getopt_long(argc, argv, letters, NULL, NULL);
}

/* What getopt() becomes in a program that asks for strict POSIX: it stops at the first operand. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
EXPORT int __posix_getopt(int argc, char *const *argv, const char *letters);

int __posix_getopt(int argc, char *const *argv, const char *letters)
{
    g_autofree char *in_order = g_strconcat(*letters == '+' ? "" : "+", letters, NULL);
    return getopt(argc, argv, in_order);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
