/* The real OpenMP runtime. */
#include "suite.h"

#include <sched.h>
#include <time.h>

/* Compilers that only check this file may lack <omp.h>. */
int omp_get_thread_num(void);
int omp_get_num_threads(void);
int omp_get_max_threads(void);
int omp_get_num_procs(void);

static void start_team(void)
{
#pragma omp parallel
    work_for(0);
}

/* Eight seconds in all, among as many threads as the argument asks for. */
void share_declared_work(void)
{
    double start = MPI_Wtime();
#pragma omp parallel num_threads(argument > 0 ? (int)argument : omp_get_max_threads())
    for (int i = 0; i < 100; i++) {
        work_for(0.08 / omp_get_num_threads());
    }
    report("elapsed", MPI_Wtime() - start);
    report("cpu", (double)clock() / CLOCKS_PER_SEC);
}

void share_a_loop(void)
{
    double sum = 0;
    start_team();
    double start = MPI_Wtime();
#pragma omp parallel for reduction(+ : sum)
    for (long i = 1; i <= 8000000; i++) {
        sum += 1.0 / (double)i;
    }
    report("elapsed", MPI_Wtime() - start);
    CHECK(sum > 16.47 && sum < 16.48);
}

/* Each chunk goes to whichever thread is free first, which a list of their times tells. */
void deal_chunks(void)
{
    enum {
        CHUNKS = 200,
        THREADS = 4
    };
    double lengths[CHUNKS];
    int takers[CHUNKS];
    double free_at[THREADS] = {0};
    for (int i = 0; i < CHUNKS; i++) {
        lengths[i] = 1 + erand48((unsigned short[]){(unsigned short)i, (unsigned short)(i * i), 7});
    }
#pragma omp parallel num_threads(THREADS)
    {
        work_for(0.01 * omp_get_thread_num());
#pragma omp for schedule(dynamic)
        for (int i = 0; i < CHUNKS; i++) {
            takers[i] = omp_get_thread_num();
            work_for(lengths[i]);
        }
    }
    for (int i = 0; i < CHUNKS; i++) {
        int first = 0;
        for (int thread = 1; thread < THREADS; thread++) {
            first =
                free_at[thread] + 0.01 * thread < free_at[first] + 0.01 * first ? thread : first;
        }
        CHECK_THAT(takers[i] == first, "chunk %d went to thread %d, not %d", i, takers[i], first);
        free_at[first] += lengths[i];
    }
}

/* As in "1: 4 5 of 2", for a rank with two threads and as many processors. */
void print_cores(void)
{
    int cores[64];
    int threads = 0;
#pragma omp parallel
    {
        threads = omp_get_num_threads();
#pragma omp barrier
        cores[omp_get_thread_num()] = sched_getcpu();
    }
    printf("%d:", rank);
    for (int i = 0; i < threads; i++) {
        printf(" %d", cores[i]);
    }
    printf(" of %d\n", omp_get_num_procs());
    cpu_set_t set;
    CHECK(sched_getaffinity(0, sizeof set, &set) == 0 && CPU_ISSET((size_t)cores[0], &set));
    CHECK(sysconf(_SC_NPROCESSORS_ONLN) == omp_get_num_procs());
}

/* Each thread has arrays of its own, as a rank would. */
void run_triad(void)
{
    enum {
        LENGTH = 100000,
        PASSES = 6
    };
    double start = 0;
#pragma omp parallel
    {
        double *a = malloc(3 * LENGTH * sizeof *a);
        for (int i = 0; i < 3 * LENGTH; i++) {
            a[i] = i;
        }
        for (int pass = 0; pass < PASSES; pass++) {
#pragma omp barrier
#pragma omp master
            if (pass == 1) {
                MPI_Barrier(WORLD);
                start = MPI_Wtime();
            }
#pragma omp barrier
            for (int i = 0; i < LENGTH; i++) {
                a[i] = a[LENGTH + i] + pass * a[2 * LENGTH + i];
            }
        }
        CHECK(a[0] == LENGTH + (PASSES - 1) * 2.0 * LENGTH);
    }
    report("elapsed", MPI_Wtime() - start);
}

void pass_barriers(void)
{
    start_team();
    double start = MPI_Wtime();
#pragma omp parallel
    for (int i = 0; i < 200; i++) {
#pragma omp barrier
    }
    report("barrier", (MPI_Wtime() - start) / 200);
}

/* One thread makes 64 tasks of a second each. */
void run_tasks(void)
{
    int done = 0;
    double start = MPI_Wtime();
#pragma omp parallel
#pragma omp single
    for (int i = 0; i < 64; i++) {
#pragma omp task
        {
            work_for(1);
#pragma omp critical
            done++;
        }
    }
    report("elapsed", MPI_Wtime() - start);
    CHECK(done == 64);
}
