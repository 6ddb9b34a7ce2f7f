#include "base/machine.h"

#include <limits.h>
#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

/* The number in word `word` of a control file; infinite for "max", -1 or no such file. */
static double control_value(const char *group, const char *name, int word)
{
    char path[2 * PATH_MAX], line[64] = "";
    snprintf(path, sizeof path, "%s/%s", group, name);
    FILE *file = fopen(path, "re");
    if (!file)
        return INFINITY;
    const char *text = fgets(line, sizeof line, file);
    fclose(file);
    if (text && word > 0)
        text = strchr(text, ' ');
    long long value = text ? strtoll(text, NULL, 10) : 0;
    return value > 0 ? (double)value : INFINITY;
}

/* In each of these, one term is for cgroup v2 and one for v1. fmin passes over NaN. */
static double memory_limit(const char *group)
{
    return fmin(control_value(group, "memory.max", 0),
                control_value(group, "memory.limit_in_bytes", 0));
}

static double cpu_limit(const char *group)
{
    return fmin(control_value(group, "cpu.max", 0) / control_value(group, "cpu.max", 1),
                control_value(group, "cpu.cfs_quota_us", 0) /
                    control_value(group, "cpu.cfs_period_us", 0));
}

/* The tightest of `tightest` and the limits of this process's groups and all their ancestors. */
static double tightest_limit(double (*limit)(const char *group), double tightest)
{
    static const char root[] = "/sys/fs/cgroup";
    FILE *groups = fopen("/proc/self/cgroup", "re");
    if (!groups)
        return tightest;
    char line[PATH_MAX], group[PATH_MAX + sizeof root];
    while (fgets(line, sizeof line, groups)) {
        char *rest = line;
        strsep(&rest, ":");
        const char *controllers = strsep(&rest, ":"), *path = strsep(&rest, "\n");
        if (!path ||
            (*controllers && !strstr(controllers, "cpu") && !strstr(controllers, "memory")))
            continue;
        snprintf(group, sizeof group, "%s/%s%s", root, controllers, path);
        for (; strlen(group) >= sizeof root; *strrchr(group, '/') = '\0')
            tightest = fmin(tightest, limit(group));
    }
    fclose(groups);
    return tightest;
}

int machine_threads(void)
{
    return (int)ceil(tightest_limit(cpu_limit, omp_get_max_threads()));
}

size_t machine_memory(void)
{
    double bytes = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    struct rlimit addresses;
    /* Stacks and the allocator's arenas take address space without being resident. */
    if (getrlimit(RLIMIT_AS, &addresses) == 0)
        bytes = fmin(bytes, (double)addresses.rlim_cur / 2);
    return (size_t)tightest_limit(memory_limit, bytes);
}

double machine_seconds(void)
{
    return omp_get_wtime();
}
