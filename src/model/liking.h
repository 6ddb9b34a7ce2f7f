/* How much a value counts as a liking, for the solvers that learn from implicit feedback. */
#ifndef MODEL_LIKING_H
#define MODEL_LIKING_H

#include <cofi/store.h>

#include <math.h>

typedef struct {
    bool of_counts;
    float least, unit; /* a value of `least` is none, and one that is 1 / `unit` more is 1 */
} liking;

static inline liking liking_for(const cofi_store_info *ratings)
{
    if (ratings->counts || ratings->deviation < 1e-30)
        return (liking){true, 0, ratings->mean > 1e-30 ? (float)(1 / ratings->mean) : 1};
    double least = fmax(ratings->min, ratings->mean - ratings->deviation);
    return (liking){false, (float)least, (float)(1 / fmax(ratings->mean - least, 1e-30))};
}

/*
 * The mean value gives 1. Counts span many magnitudes, so their fourth root is taken. A rating that
 * is a standard deviation below the mean, or the lowest there is, gives 0.
 */
static inline void likings_of(liking liking, const float *restrict values, size_t count,
                              float *restrict likings)
{
    for (size_t i = 0; i < count; i++) {
        float above = (values[i] - liking.least) * liking.unit;
        likings[i] = above > 0 ? above : 0;
    }
    if (liking.of_counts)
        for (size_t i = 0; i < count; i++)
            likings[i] = sqrtf(sqrtf(likings[i]));
    else
        for (size_t i = 0; i < count; i++)
            likings[i] = likings[i] < 2 ? likings[i] : 2;
}

#endif
