/* Counts of values in a few groups. */
#ifndef JOBS_REPORT_HISTOGRAM_H
#define JOBS_REPORT_HISTOGRAM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MOST_GROUPS = 32 };

/* All zeros is an empty one, to which groups are added in rising order. */
typedef struct {
    size_t groups;
    double from[MOST_GROUPS], to[MOST_GROUPS]; /* equal, for a group of one value */
    uint64_t counts[MOST_GROUPS];
} histogram;

void histogram_extend(histogram *histogram, double from, double to, uint64_t count);

/* For whole numbers with a heavy tail: groups that begin at 0, 1, 2, 5, 10, 20 and so on. */
histogram histogram_of_counts(double most);

/* The last group that begins at or below the value, or the first. */
static inline size_t histogram_group(const histogram *histogram, double value)
{
    size_t group = 0;
    for (size_t left = histogram->groups; left > 1; left -= left / 2)
        group += histogram->from[group + left / 2] <= value ? left / 2 : 0;
    return group;
}

#endif
