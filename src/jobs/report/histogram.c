#include "jobs/report/histogram.h"

#include <math.h>

void histogram_extend(histogram *histogram, double from, double to, uint64_t count)
{
    size_t group = histogram->groups++;
    histogram->from[group] = from;
    histogram->to[group] = to;
    histogram->counts[group] = count;
}

double round_step(double least)
{
    double power = least > 0 ? exp10(floor(log10(least))) : 1, digit = least / power;
    return power * (digit <= 1 ? 1 : digit <= 2 ? 2 : digit <= 5 ? 5 : 10);
}

histogram histogram_of_counts(double most)
{
    histogram made = {1};
    for (double from = 1; from <= most && made.groups < MOST_GROUPS;) {
        double next = round_step(1.5 * from);
        histogram_extend(&made, from, next - 1, 0);
        from = next;
    }
    made.to[made.groups - 1] = fmax(made.to[made.groups - 1], most);
    return made;
}
