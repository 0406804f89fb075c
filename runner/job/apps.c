#include "runner/job/apps.h"

#include "support/arena.h"
#include "support/install.h"
#include "support/list.h"

#include <string.h>

#define MESSAGE_BYTES SETTING_BYTES(0, 0x1p30)
#define REPEATS SETTING_COUNT(1, 1e9)

const app_t app_table[] = {
    {"pingpong",
     "One message bounces between two ranks; the others stay idle",
     2,
     2,
     "peer",
     {{"bytes", MESSAGE_BYTES, "8", "Size of the message"},
      {"iterations", REPEATS, "10", "Round trips"},
      {"peer", SETTING_COUNT(1, SHAPE_MOST_NODES), "1", "The rank that answers rank 0"}},
     {{"latency", "s"}, {"bandwidth", "B/s"}}},
    {"stream",
     "Windows of messages flow between all pairs of ranks at once; rates are totals",
     2,
     2,
     "distance",
     {{"bytes", MESSAGE_BYTES, "64KiB", "Size of each message"},
      {"direction", SETTING_ONE_OF("one-way|both-ways"), "one-way", "Whether receivers send too"},
      {"pattern", SETTING_ONE_OF("pairs|shift|random"), "pairs",
       "First half to second half; each rank to the one a distance on; or round a seeded ring"},
      {"distance", SETTING_COUNT(1, SHAPE_MOST_NODES), "1", "Of the shift, in ranks"},
      {"window", SETTING_COUNT(1, 65536), "16", "Messages under way before an acknowledgement"},
      {"iterations", REPEATS, "2", "Windows"}},
     {{"bandwidth", "B/s"}, {"rate", "1/s"}}},
    {"collective",
     "One collective operation, which all ranks start together; latency is until the last ends",
     1,
     16,
     NULL,
     {{"op",
       SETTING_ONE_OF("barrier|bcast|reduce|allreduce|gather|scatter|allgather|alltoall|"
                      "reduce-scatter|scan"),
       "allreduce", "The operation"},
      {"bytes", MESSAGE_BYTES, "8", "Size of one rank's piece"},
      {"iterations", REPEATS, "1", "Calls, back to back"}},
     {{"latency", "s"}}},
    {"halo",
     "A periodic grid of ranks exchanges faces with its neighbours, and computes",
     1,
     16,
     NULL,
     {{"bytes", MESSAGE_BYTES, "8KiB", "Size of one face"},
      {"dimensions", SETTING_COUNT(1, 3), "2", "Of the grid"},
      {"flops", SETTING_OF(NONE, 0, 1e18), "0", "Work of each rank in each step"},
      {"overlap", SETTING_ONE_OF("no|yes"), "no", "Compute between posting and waiting"},
      {"iterations", REPEATS, "10", "Steps"}},
     {{"step", "s"}}},
    {"incast",
     "Every other rank sends to rank 0 at once",
     2,
     16,
     NULL,
     {{"bytes", MESSAGE_BYTES, "64KiB", "Size of each message"},
      {"iterations", REPEATS, "4", "Messages from each sender"}},
     {{"bandwidth", "B/s"}}},
    {NULL}};

GPtrArray *app_names(void)
{
    GPtrArray *names = arena_list();
    for (const app_t *app = app_table; app->name != NULL; app++) {
        list_add(names, app->name);
    }
    return names;
}

const app_t *app_find(const char *name)
{
    for (const app_t *app = app_table; app->name != NULL; app++) {
        if (g_ascii_strcasecmp(app->name, name) == 0) {
            return app;
        }
    }
    return NULL;
}

const setting_t *app_find_setting(const app_t *app, const char *name)
{
    for (const setting_t *setting = app->settings; setting->name != NULL; setting++) {
        if (strcmp(setting->name, name) == 0) {
            return setting;
        }
    }
    return NULL;
}

const char *app_path(const app_t *app, bool for_smpi)
{
    return install_path(
        arena_printf("lib/orrery/apps/%s%s.so", app->name, for_smpi ? "-smpi" : ""));
}
