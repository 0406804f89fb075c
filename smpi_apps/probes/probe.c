#include "probe.h"

#define TRIAL_FLOPS 1e6
#define ROUNDING 1e-14 /* of a reading of the clock, relative to it */

probe_t probe_start(int *argc, char ***argv)
{
    app_t app = app_start(argc, argv);
    int peer = (int)app_number(&app, "peer");
    probe_t probe = {.app = app, .other = MPI_PROC_NULL, .bytes = (int)app_number(&app, "bytes")};
    if (app.rank == 0 || app.rank == peer) {
        probe.other = peer - app.rank;
    }
    double first_reading = MPI_Wtime();
    probe.clock_cost = MPI_Wtime() - first_reading;
    return probe;
}

double probe_span(const probe_t *probe, double start, double end)
{
    double span = end - start - probe->clock_cost;
    return span > ROUNDING * end ? span : 0;
}

double probe_cpu_speed(const probe_t *probe)
{
    double start = MPI_Wtime();
    orrery_compute(TRIAL_FLOPS, 0);
    double seconds = probe_span(probe, start, MPI_Wtime());
    if (seconds == 0) {
        app_fail(&probe->app, "this program times its work, but work takes no time: "
                              "set cpu.model to counted");
    }
    return TRIAL_FLOPS / seconds;
}

void probe_signal(const probe_t *probe, int tag)
{
    MPI_Send(NULL, 0, MPI_BYTE, probe->other, tag, MPI_COMM_WORLD);
}

void probe_await(const probe_t *probe, int tag)
{
    MPI_Recv(NULL, 0, MPI_BYTE, probe->other, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}
