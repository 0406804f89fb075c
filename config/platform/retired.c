#include "config/platform/retired.h"

#include <math.h>

typedef struct conversion {
    double *values;
    param_set_t changed;
} conversion_t;

static void set(conversion_t *conversion, param_id_t id, double value)
{
    const setting_t *setting = &param_table[id].setting;
    conversion->values[id] = CLAMP(value, setting->least, setting->most);
    conversion->changed.has[id] = true;
}

/* A short message took node.bandwidth twice, and a long one once, beside its core's copy. */
static void convert_traffic(conversion_t *conversion)
{
    const double *values = conversion->values;
    double cached = values[PARAM_NODE_BANDWIDTH] *
                    (values[PARAM_NODE_SHARED_CACHE] > 0 ? values[PARAM_NODE_CACHE_SPEEDUP] : 1);
    double copying = values[PARAM_NODE_COPY_BANDWIDTH];
    set(conversion, PARAM_NODE_BANDWIDTH,
        MAX(cached / 2, isinf(copying) ? 0 : MIN(cached, copying)));
}

/* cpu.memory_bandwidth was a core's share when all were busy, so it gives the whole node's. */
static void set_rate_beyond_own_cache(conversion_t *conversion, double copy_rate)
{
    const double *values = conversion->values;
    if (values[PARAM_CORE_CLOCK] > 0) {
        set(conversion, PARAM_CACHE_L3_BANDWIDTH, 2 * copy_rate / values[PARAM_CORE_CLOCK]);
    }
    if (isinf(values[PARAM_MEMORY_BANDWIDTH]) && !isinf(values[PARAM_CPU_MEMORY_BANDWIDTH])) {
        set(conversion, PARAM_MEMORY_BANDWIDTH,
            MAX(values[PARAM_CPU_MEMORY_BANDWIDTH] * values[PARAM_NODE_CORES], 2 * copy_rate));
    }
    set(conversion, PARAM_CPU_MEMORY_BANDWIDTH, 2 * copy_rate);
}

/* The rate of a long copy beyond its core's own cache, or 0 if the given values leave it alone. */
static double rate_beyond_own_cache(const double *values, const bool *is_given)
{
    bool had_no_knee = is_given[PARAM_NODE_CACHE]
                           ? isinf(values[PARAM_NODE_CACHE])
                           : is_given[PARAM_NODE_CACHE_SPEEDUP] && values[PARAM_CACHE_L2] == 0;
    if (had_no_knee) {
        return values[PARAM_NODE_COPY_BANDWIDTH];
    }
    return is_given[PARAM_NODE_UNCACHED_BANDWIDTH] ||
                   (is_given[PARAM_NODE_CACHE] && values[PARAM_CORE_CLOCK] == 0)
               ? MIN(values[PARAM_NODE_COPY_BANDWIDTH], values[PARAM_NODE_UNCACHED_BANDWIDTH])
               : 0;
}

param_set_t retired_convert(params_t *params, const param_set_t *given)
{
    conversion_t conversion = {.values = params->values};
    const double *values = params->values;
    if (given->has[PARAM_NODE_TRAFFIC] && given->has[PARAM_NODE_BANDWIDTH] &&
        values[PARAM_NODE_TRAFFIC] == NODE_TRAFFIC_COPIES) {
        convert_traffic(&conversion);
    }
    if (given->has[PARAM_NODE_CACHE] && !isinf(values[PARAM_NODE_CACHE])) {
        set(&conversion, PARAM_CACHE_L2, MAX(1, 2 * values[PARAM_NODE_CACHE]));
    }
    double rate = rate_beyond_own_cache(values, given->has);
    if (rate > 0 && values[PARAM_CACHE_L2] + values[PARAM_NODE_SHARED_CACHE] > 0) {
        set_rate_beyond_own_cache(&conversion, rate);
    }
    return conversion.changed;
}
