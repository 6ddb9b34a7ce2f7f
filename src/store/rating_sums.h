/* The statistics of a set of ratings. */
#ifndef STORE_RATING_SUMS_H
#define STORE_RATING_SUMS_H

#include <cofi/store.h>

enum { HALF_STEPS = 32 };

typedef struct {
    uint64_t count;
    double sum, squares, min, max;
    uint64_t tally[HALF_STEPS + 1]; /* of the ratings 0, 0.5, 1 and so on, and then of all others */
} rating_sums;

rating_sums sums_of_nothing(void);
void sums_add(rating_sums *sums, const float *ratings, size_t count);
void sums_merge(rating_sums *sums, const rating_sums *more);
void sums_describe(const rating_sums *sums, cofi_store_info *info);

/* Whether 0 is the commonest rating and far below the rest, as where it stands for "not rated". */
bool sums_have_suspect_zeros(const rating_sums *sums);

/* Likewise for -1 below a scale that has no 0. */
bool sums_have_suspect_minus_ones(const rating_sums *sums);

#endif
