/* Usage: team PART [NUMBER] */
#include "suite.h"

int rank;
double argument;

void work_for(double seconds)
{
    orrery_compute(1e9 * seconds, 0);
}

void report(const char *name, double seconds)
{
    orrery_metric(name, seconds, "s", ORRERY_MAX);
}

pthread_t start(void *(*run)(void *), void *data)
{
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, run, data) == 0);
    return thread;
}

void *join(pthread_t thread)
{
    void *result = NULL;
    CHECK(pthread_join(thread, &result) == 0);
    return result;
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } parts[] = {{"declared", share_declared_work},
                 {"loop", share_a_loop},
                 {"chunks", deal_chunks},
                 {"cores", print_cores},
                 {"triad", run_triad},
                 {"barriers", pass_barriers},
                 {"tasks", run_tasks},
                 {"lock", hand_over_a_lock},
                 {"spins", end_spins},
                 {"atomics", count_atomically},
                 {"crowd", crowd_a_core},
                 {"deadlock", deadlock},
                 {"spin-lock", hold_a_spin_lock},
                 {"flags", wait_for_flags},
                 {"many", start_many},
                 {"lives", live_and_end},
                 {"exit", exit_from_a_thread},
                 {"crash", crash_in_a_thread}};
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &(int){0});
    MPI_Comm_rank(WORLD, &rank);
    argument = argc > 2 ? strtod(argv[2], NULL) : 0;
    int i = 0;
    while (i < LENGTH(parts) && strcmp(parts[i].name, argv[1]) != 0) {
        i++;
    }
    CHECK(i < LENGTH(parts));
    parts[i].run();
    return MPI_Finalize();
}
