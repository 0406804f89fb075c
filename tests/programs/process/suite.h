/* What a rank has to itself, and what it sees of its machine. It runs on four ranks, two a node. */
#ifndef ORRERY_TESTS_PROGRAMS_PROCESS_SUITE_H
#define ORRERY_TESTS_PROGRAMS_PROCESS_SUITE_H

#include "../../../smpi_apps/conformance/check.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

extern int rank;

/* Wherever sharing would show. */
void meet(void);

/* The ranks that have the same text as the caller, itself included. */
int count_same(const char *text);

/* Its first line, without the end. It is valid until the next call. */
const char *first_line_of(const char *path);

/* That many seconds have passed since `start`, and next to no more. */
#define CHECK_TOOK(start, seconds)                                                                 \
    CHECK_THAT(MPI_Wtime() - (start) > (seconds)-1e-4 && MPI_Wtime() - (start) < (seconds) + 1e-2, \
               "it took %g s", MPI_Wtime() - (start))

void test_library_state(void);
void test_descriptors(void);
void test_children(void);
void test_helpers(void);
void test_signals(void);
void test_timers(void);
void test_names(void);
void test_clocks(void);
void test_timeouts(void);
void print_entropy(void);
void write_in_pieces(void);
void open_one_file(void);
void test_opened_libraries(void);

#endif
