#include "jobs/report/histogram.h"

#include "jobs/round_step.h"

#include <math.h>

void histogram_extend(histogram *histogram, double from, double to, uint64_t count)
{
    size_t group = histogram->groups++;
    histogram->from[group] = from;
    histogram->to[group] = to;
    histogram->counts[group] = count;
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
