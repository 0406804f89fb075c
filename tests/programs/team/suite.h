/* Threads within a rank. Each part checks itself, and reports the times that a test compares with
 * their closed forms. Declared work takes a second for 1e9 flops. */
#ifndef ORRERY_TESTS_PROGRAMS_TEAM_SUITE_H
#define ORRERY_TESTS_PROGRAMS_TEAM_SUITE_H

#include "../../../smpi_apps/conformance/check.h"

#include <pthread.h>
#include <unistd.h>

extern int rank;

/* The word after the part's name, as a number; 0 if there is none. */
extern double argument;

void work_for(double seconds);
void report(const char *name, double seconds);
pthread_t start(void *(*run)(void *), void *data);
void *join(pthread_t thread);

/* openmp.c */
void share_declared_work(void);
void share_a_loop(void);
void deal_chunks(void);
void print_cores(void);
void run_triad(void);
void pass_barriers(void);
void run_tasks(void);

/* waits.c */
void hand_over_a_lock(void);
void end_spins(void);
void count_atomically(void);
void crowd_a_core(void);
void deadlock(void);

/* locks.c */
void hold_a_spin_lock(void);
void wait_for_flags(void);

/* lives.c */
void start_many(void);
void live_and_end(void);
void exit_from_a_thread(void);
void crash_in_a_thread(void);

#endif
