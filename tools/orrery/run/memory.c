#include "tools/orrery/run/memory.h"

#include "support/files.h"
#include "support/pattern.h"

#include <math.h>
#include <string.h>

/* What the pattern's group catches in the file; NULL if there is no such file or text. */
static const char *find_in(const char *path, const char *pattern)
{
    g_autofree char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? pattern_find(pattern, text) : NULL;
}

static double number_in(const char *path, const char *pattern)
{
    const char *digits = find_in(path, pattern);
    return digits != NULL ? g_ascii_strtod(digits, NULL) : INFINITY;
}

/* Slurm and systemd set the limit on a group above that of the process. */
static double limit_of(const char *mount, const char *group, const char *file)
{
    if (group == NULL) {
        return INFINITY;
    }
    const char *above = strcmp(group, "/") != 0 ? path_folder(group) : NULL;
    return fmin(number_in(path_join(path_join(mount, group), file), "^(\\d+)$"),
                limit_of(mount, above, file));
}

double memory_available(const char *root)
{
    const char *groups = path_join(root, "proc/self/cgroup");
    double spare = 1024 * number_in(path_join(root, "proc/meminfo"), "^MemAvailable: *(\\d+) kB");
    double version_1 = limit_of(path_join(root, "sys/fs/cgroup/memory"),
                                find_in(groups, "^\\d+:memory:(/.*)$"), "memory.limit_in_bytes");
    double version_2 =
        limit_of(path_join(root, "sys/fs/cgroup"), find_in(groups, "^0::(/.*)$"), "memory.max");
    return fmin(spare, fmin(version_1, version_2));
}
