/* As a plain executable, it has copy relocations, and thread-local variables at fixed offsets.
 * Its arguments are "-a x -a y". */
#include "part.h"

#include <dlfcn.h>
#include <math.h>
#include <mpi.h>
#include <pthread.h>
#include <stdint.h>
#include <string.h>
#include <threads.h>
#include <time.h>
#include <unistd.h>

static int rank;
static int large[1 << 17] = {1};
_Thread_local _Alignas(128) volatile int own = 7;
static _Thread_local int *volatile own_pointer = &rank;
static _Thread_local int inbox[20000];

static void check_options(int argc, char **argv)
{
    for (int i = 0; i < 2; i++) {
        CHECK(getopt(argc, argv, "a:") == 'a');
        part_barrier();
        CHECK(optarg == argv[2 * i + 2] && optind == 2 * i + 3);
    }
    optind = rank % 2 == 0 ? 1 : 3;
    part_barrier();
    CHECK(getopt(argc, argv, "a:") == 'a' && *optarg == (rank % 2 == 0 ? 'x' : 'y'));
}

static void check_streams(void)
{
    FILE *usual = stdout;
    char *text = NULL;
    size_t length = 0;
    stdout = open_memstream(&text, &length);
    part_barrier();
    printf("%d", rank);
    part_barrier();
    fflush(stdout);
    CHECK(length > 0 && strtol(text, NULL, 10) == rank);
    stdout = usual;
}

static void check_environment(void)
{
    setenv("TZ", rank == 1 ? "ABC-3" : "UTC", 1);
    tzset();
    part_barrier();
    int found = 0;
    for (char **entry = environ; *entry != NULL; entry++) {
        found += strcmp(*entry, "TZ=ABC-3") == 0;
    }
    CHECK(found == (rank == 1) && timezone == (rank == 1 ? -3L * 3600 : 0));
    volatile double argument = rank % 2 == 0 ? -0.5 : 0.5;
    CHECK(lgamma(argument) > 0 && signgam == (rank % 2 == 0 ? -1 : 1));
}

static int check_new_thread(void *unused)
{
    (void)unused;
    CHECK(own == 7 && own_pointer == &rank && part_per_thread == 9 && inbox[19999] == 0);
    own = part_per_thread = -1;
    return 3;
}

static void *start_inner_thread(void *unused)
{
    thrd_t thread;
    int status = 0;
    CHECK(thrd_create(&thread, check_new_thread, NULL) == thrd_success);
    CHECK(thrd_join(thread, &status) == thrd_success && status == check_new_thread(NULL));
    return unused;
}

/* Other ranks write the inbox while this one is not running. */
static void check_thread_locals(void)
{
    int size = 0;
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    CHECK(own == 7 && own_pointer == &rank && (uintptr_t)&own % 128 == 0);
    CHECK(dlsym(RTLD_DEFAULT, "part_per_thread") == &part_per_thread);
    own = part_per_thread = rank;
    inbox[9999] = 100 + rank;
    MPI_Sendrecv(inbox, 10000, MPI_INT, (rank + 1) % size, 0, inbox + 10000, 10000, MPI_INT,
                 MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    CHECK(inbox[19999] == 100 + (rank + size - 1) % size);
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, start_inner_thread, NULL) == 0);
    CHECK(pthread_join(thread, NULL) == 0);
}

__attribute__((destructor)) static void check_at_end(void)
{
    fprintf(stdout, "%d", own == rank);
}

int main(int argc, char **argv)
{
    rank = part_start();
    check_options(argc, argv);
    check_streams();
    check_environment();
    check_thread_locals();
    CHECK(part_numbers[0] == 5 && part_pointer == &part_numbers[1] && large[0] == 1);
    part_numbers[0] = *part_pointer = large[0] = rank;
    part_barrier();
    CHECK(own == rank && part_sum() == 3 * rank && ((volatile int *)large)[0] == rank);
    CHECK(MPI_UNWEIGHTED != NULL && MPI_UNWEIGHTED != MPI_WEIGHTS_EMPTY);
    part_finish();
    return 0;
}
