/* The steps between the ticks of a scale, or the groups of a histogram. */
#ifndef JOBS_ROUND_STEP_H
#define JOBS_ROUND_STEP_H

#include <math.h>

/* The first of 1, 2 or 5 times a power of ten from `least` up, or 1 if that is 0. */
static inline double round_step(double least)
{
    double power = least > 0 ? exp10(floor(log10(least))) : 1, digit = least / power;
    return power * (digit <= 1 ? 1 : digit <= 2 ? 2 : digit <= 5 ? 5 : 10);
}

#endif
