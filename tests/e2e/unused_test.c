/* A parameter that a run did not mark as used can have any value. */
#include "config/params/params.h"
#include "tests/harness/workloads.h"

/* One that differs from what the shipped platforms have, and would slow a run that used it. */
static const char *other_value(const setting_t *setting)
{
    if (setting->kind == SETTING_CHOICE) {
        return strrchr(setting->choices, '|') + 1;
    }
    double value = setting->dimension == DIMENSION_TIME ? 1e-3 : 2;
    return setting_format(setting, CLAMP(value, setting->least, setting->most));
}

UNLESS_SANITIZED(changing_all_that_are_unused_changes_no_result)
{
    GPtrArray *all = workloads();
    list_add(all, "-s mpi-host -n 6 --ppn 6 -p infiniband -- collective --bytes 1MiB");
    list_add(all, "-s smpi -n 6 -p infiniband -- halo --flops 1e4");
    LIST_FOR_EACH (const char, workload, all) {
        const char *before = workload_outcome(workload, "");
        const char *record = shell("cat out/runs/*/orrery-result.json").out;
        CHECK_HAS(record, "\"cpu.model\"");
        g_autoptr(GString) options = g_string_new("");
        for (param_id_t id = PARAM_PLACEMENT; id < PARAM_CURRENT_COUNT; id++) {
            const setting_t *setting = &param_table[id].setting;
            if (strstr(record, arena_printf("\"%s\"", setting->name)) == NULL) {
                g_string_append_printf(options, " --set '%s=%s'", setting->name,
                                       other_value(setting));
            }
        }
        CHECK_HAS(options->str, "adlib.java.build");
        CHECK_TEXT(workload_outcome(workload, options->str), before);
    }
}
