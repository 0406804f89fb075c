/* calibrate --here: the shape that Linux reports, and then the measured rates. */
#include "tools/orrery/calibrate/here.h"

#include "support/arena.h"
#include "support/list.h"
#include "tools/orrery/calibrate/calibrate.h"

#include <glob.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#define CPUS "/sys/devices/system/cpu/cpu[0-9]*/"
#define HUGE_PAGE_BYTES 0x1p21

/* The different texts of the files that match. */
static GPtrArray *read_texts(const char *pattern)
{
    GPtrArray *texts = arena_list();
    glob_t found = {0};
    glob(pattern, 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        char *text = NULL;
        if (g_file_get_contents(found.gl_pathv[i], &text, NULL, NULL)) {
            names_add(texts, arena_take(text));
        }
    }
    globfree(&found);
    return texts;
}

static double count_texts(const char *pattern)
{
    return MAX(1, read_texts(pattern)->len);
}

/* As in "32K"; 0 if there is no such cache. */
static double cache_bytes(int index)
{
    const GPtrArray *sizes = read_texts(arena_printf(CPUS "cache/index%d/size", index));
    return sizes->len > 0 ? 1024 * g_ascii_strtod(sizes->pdata[0], NULL) : 0;
}

static bool read_shape(params_t *here, GError **error)
{
    double *values = here->values;
    values[PARAM_NODE_CORES] = count_texts(CPUS "topology/thread_siblings_list");
    values[PARAM_NODE_SOCKETS] = count_texts(CPUS "topology/physical_package_id");
    values[PARAM_NODE_CACHES] = count_texts(CPUS "cache/index3/shared_cpu_list");
    values[PARAM_MEMORY_DOMAINS] = count_texts("/sys/devices/system/node/node[0-9]*/cpulist");
    values[PARAM_CACHE_L1] = cache_bytes(0);
    values[PARAM_CACHE_L2] = cache_bytes(2);
    values[PARAM_NODE_SHARED_CACHE] = cache_bytes(3) * values[PARAM_NODE_CACHES];
    const GPtrArray *huge = read_texts("/sys/kernel/mm/transparent_hugepage/enabled");
    bool has_huge_pages = huge->len > 0 && strstr(huge->pdata[0], "[always]") != NULL;
    values[PARAM_MEMORY_PAGE] = has_huge_pages ? HUGE_PAGE_BYTES : getpagesize();
    if (values[PARAM_CACHE_L1] == 0 || values[PARAM_CACHE_L2] == 0) {
        return FAIL(error,
                    "--here: this system does not list its caches in /sys/devices/system/cpu; "
                    "mount /sys, or describe the core with --set");
    }
    return true;
}

static bool is_from_system(param_id_t id)
{
    return id == PARAM_NODE_CORES || id == PARAM_NODE_SOCKETS || id == PARAM_NODE_CACHES ||
           id == PARAM_MEMORY_DOMAINS || id == PARAM_CACHE_L1 || id == PARAM_CACHE_L2 ||
           id == PARAM_MEMORY_PAGE || id == PARAM_CORE_FMA;
}

bool fitting_measure_here(fitting_t *fitting, GError **error)
{
    params_t here = params_unknown();
    GPtrArray *list = arena_list();
    here_plan_core(list);
    if (!read_shape(&here, error) || !here_plan_memory(&here, list, error)) {
        return false;
    }
    stopwatch_run(list);
    here_conclude_core(&here);
    here_conclude_memory(&here);
    for (param_id_t id = 0; id < PARAM_COUNT; id++) {
        const setting_t *setting = &param_table[id].setting;
        if (!isnan(here.values[id]) && yaml_get(fitting->given, setting->name) == NULL) {
            const char *origin = is_from_system(id) ? "published: by the machine's operating system"
                                                    : "fitted: to a microbenchmark on the machine";
            fitting_set(fitting, id, here.values[id],
                        id == PARAM_CPU_SPEED ? "assumed: two flops a cycle" : origin);
            fitting->is_measured[id] = true;
        }
    }
    return true;
}
