/* What a rank must have to itself however its copy was made. It links private_library.c. */
#include "../../../smpi_apps/conformance/check.h"
#include "private_library.h"

#include <pthread.h>

static int rank = -1;
static int numbers[4] = {1, 2, 3, 4};
static int *third = &numbers[2];
static int *in_library = &library_numbers[1];
static int (*call)(void) = library_count;
static char large[1 << 20];
static _Thread_local int per_thread = 7;
static pthread_key_t key;
static int count_at_start, values_destroyed;

__attribute__((constructor)) static void start(void)
{
    count_at_start = library_count();
}

__attribute__((destructor)) static void end(void)
{
    printf("%s", rank >= 0 ? "." : "a copy that is no rank's has ended");
}

static void destroy(void *value)
{
    values_destroyed += value == &rank;
}

static void *use_fresh_variables(void *unused)
{
    (void)unused;
    bool is_fresh = per_thread == 7 && library_per_thread == 9 && pthread_getspecific(key) == NULL;
    per_thread = library_per_thread = -1;
    pthread_setspecific(key, &rank);
    return is_fresh ? &rank : NULL;
}

static void write_own(void)
{
    *third = *in_library = per_thread = library_per_thread = rank;
    large[sizeof large - 1] = (char)rank;
    CHECK(pthread_key_create(&key, destroy) == 0 && pthread_setspecific(key, numbers) == 0);
    pthread_t thread;
    void *was_fresh = NULL;
    CHECK(pthread_create(&thread, NULL, use_fresh_variables, NULL) == 0);
    CHECK(pthread_join(thread, &was_fresh) == 0 && was_fresh != NULL && values_destroyed == 1);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    double time = MPI_Wtime();
    MPI_Comm_rank(WORLD, &rank);
    orrery_metric("earliest", time, "s", ORRERY_MIN);
    orrery_metric("latest", time, "s", ORRERY_MAX);
    CHECK(count_at_start == 101 && call() == 102); /* the library's constructor ran first */
    write_own();
    MPI_Barrier(WORLD);
    CHECK(numbers[2] == rank && library_numbers[1] == rank &&
          large[sizeof large - 1] == (char)rank);
    CHECK(per_thread == rank && library_per_thread == rank && pthread_getspecific(key) == numbers);
    MPI_Finalize();
    return 0;
}
