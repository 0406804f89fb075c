#include "runtime/launch/host_limits.h"

#include "runtime/launch/launcher.h"
#include "runtime/x86_64/host.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>

#define STRICT_OVERCOMMIT 2

enum {
    STACK_GAP_BYTES = 256 << 20,
    RANKS_WITH_GAPS = 1024,
    RANKS_WITH_ROOM = 4096
};

/* 0 if it cannot be read. */
static long kernel_setting(const char *name)
{
    g_autofree char *path = g_strconcat("/proc/sys/vm/", name, NULL);
    g_autofree char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? strtol(text, NULL, 10) : 0;
}

static bool is_limited(unsigned resource)
{
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
}

/* NULL if nothing but the hardware limits it. */
static const char *limit_of_address_space(void)
{
    return is_limited(RLIMIT_AS)     ? "'ulimit -v'"
           : is_limited(RLIMIT_DATA) ? "'ulimit -d'"
           : kernel_setting("overcommit_memory") == STRICT_OVERCOMMIT
               ? "the commit limit, as vm.overcommit_memory is 2"
               : NULL;
}

void host_limits_check_stacks(void)
{
    double bytes = launch->ranks * launcher_param(PARAM_PROCESS_STACK);
    void *room = mmap(NULL, (size_t)bytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (room == MAP_FAILED) {
        const char *limit = limit_of_address_space();
        launcher_fail(
            1, g_strdup_printf("the stacks of %d ranks need %s of address space; lower "
                               "process.stack%s%s",
                               launch->ranks,
                               g_format_size_full((guint64)bytes, G_FORMAT_SIZE_IEC_UNITS),
                               limit != NULL ? ", or raise " : "", limit != NULL ? limit : ""));
    }
    munmap(room, (size_t)bytes);
}

/* The wrappers have large frames touch each of their pages. Other code can step over a guard page,
 * and into the next rank's stack. */
size_t host_limits_stack_gap(int rank)
{
    bool has_gap =
        launch->has_plain_executable && rank < RANKS_WITH_GAPS && limit_of_address_space() == NULL;
    return has_gap ? STACK_GAP_BYTES : 0;
}

/* An equal share of some address space, within which all ranks' lines have stamps of their own. */
static size_t share_of(size_t all, size_t most)
{
    size_t bytes = MIN(all / (size_t)launch->ranks, most);
    return limit_of_address_space() == NULL ? bytes - bytes % HOST_PAGE_BYTES : 0;
}

size_t host_limits_heap_bytes(void)
{
    return share_of((size_t)32 << 30, (size_t)1 << 30);
}

/* Between the copies, it takes a map for each. */
size_t host_limits_room_bytes(void)
{
    return launch->ranks <= RANKS_WITH_ROOM ? share_of((size_t)64 << 30, (size_t)1 << 30) : 0;
}

const char *host_limits_advise(void)
{
    const char *limit = limit_of_address_space();
    return g_strdup_printf("; use fewer ranks, or raise %s%sthe kernel's vm.max_map_count from %ld",
                           limit != NULL ? limit : "", limit != NULL ? ", or " : "",
                           kernel_setting("max_map_count"));
}
