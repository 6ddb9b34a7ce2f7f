#include "base/machine.h"

#include <limits.h>
#include <math.h>
#include <omp.h>
#include <sched.h>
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

static double total_memory(void)
{
    double bytes = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    struct rlimit addresses;
    /* Stacks and the allocator's arenas take address space without being resident. */
    if (getrlimit(RLIMIT_AS, &addresses) == 0)
        bytes = fmin(bytes, (double)addresses.rlim_cur / 2);
    return tightest_limit(memory_limit, bytes);
}

/* What no process holds: free memory, and the caches that the kernel would give up. */
static double available_memory(void)
{
    static const char key[] = "MemAvailable:";
    double bytes = INFINITY;
    FILE *file = fopen("/proc/meminfo", "re");
    if (!file)
        return bytes;
    for (char line[128]; isinf(bytes) && fgets(line, sizeof line, file);)
        if (strncmp(line, key, strlen(key)) == 0)
            bytes = 1024 * (double)strtoll(line + strlen(key), NULL, 10);
    fclose(file);
    return bytes;
}

/* The rest is for other programs, and for the page cache that the ratings pass through. */
size_t machine_default_budget(void)
{
    return (size_t)fmin(total_memory() / 2, available_memory() * 3 / 4);
}

bool machine_can_cache(uint64_t bytes)
{
    const char *direct = getenv("COFI_DIRECT_IO");
    return !(direct && strcmp(direct, "1") == 0) &&
           (double)bytes <= fmin(total_memory(), available_memory()) / 2;
}

double machine_seconds(void)
{
    return omp_get_wtime();
}

void machine_idle(double since)
{
    static const double alert_seconds = 2e-3, longest_nap = 2e-3, nap_share = 1.0 / 32;
    double waited = machine_seconds() - since;
    if (waited < alert_seconds)
        sched_yield();
    else
        usleep((useconds_t)(1e6 * fmin(waited * nap_share, longest_nap)));
}
