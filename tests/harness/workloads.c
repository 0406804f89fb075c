#include "tests/harness/workloads.h"

#include <jansson.h>

static const char *const programs[][2] = {
    {"MPI", "-n 8 --ppn 2 -p qsnet -- is"},
    {"MPI", "-n 6 --ppn 3 -p infiniband -- collective --op alltoall --bytes 100KiB"},
    {"MPI", "-n 6 -p t3e -- adlib-collective --size 32"},
    {"MPI", "-n 6 --ppn 2 -p ethernet -- " BUILD_FOLDER "/lib/orrery/conformance matching"},
    {"SHMEM", "-n 6 --ppn 2 -p t3e -- collective --op allreduce --bytes 4KiB"},
    {"PVM", "-n 6 --ppn 2 -p ap3000 -- power --order 24 --iterations 2"},
    {"APLIB", "-n 6 --ppn 2 -p ap3000 -- power --order 24 --iterations 2"},
    {"OPENMP", "-n 6 -p ethernet -- jacobi --size 32 --sweeps 2"}};

GPtrArray *workloads(void)
{
    static const char *const stacks[][2] = {
#define STACK(name, interface, ...) {name, #interface},
#include "config/catalog/stacks.def"
    };
    GPtrArray *all = arena_list();
    for (size_t i = 0; i < G_N_ELEMENTS(stacks); i++) {
        guint before = all->len;
        for (size_t k = 0; k < G_N_ELEMENTS(programs); k++) {
            if (strcmp(stacks[i][1], programs[k][0]) == 0) {
                list_add(all, arena_printf("-s %s %s", stacks[i][0], programs[k][1]));
            }
        }
        CHECK(all->len > before || strcmp(stacks[i][0], "smpi") == 0);
    }
    return all;
}

const char *workload_outcome(const char *workload, const char *options)
{
    ran_t ran = shell("rm -rf out; orrery exec -o out %s %s", options, workload);
    CHECK_EQUAL(ran.status, 0);
    json_auto_t *manifest = json_load_file("out/manifest.json", 0, NULL);
    const json_t *run = json_array_get(json_object_get(manifest, "runs"), 0);
    g_autofree char *metrics = json_dumps(json_object_get(run, "metrics"), JSON_REAL_PRECISION(17));
    INSIST(metrics != NULL);
    return arena_printf("%s%s", ran.out, metrics);
}
