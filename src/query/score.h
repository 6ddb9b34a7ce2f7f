/* Predictions for pairs that are in grid order. */
#ifndef QUERY_SCORE_H
#define QUERY_SCORE_H

#include "model/factors.h"

/* Pairs are handed to threads in slices of this many. */
enum { SLICE_PAIRS = 32 * 1024 };

typedef struct {
    const factors *factors;
    const kernels *kernels;
    float mean, min, max;
} scorer;

scorer scorer_for(const factors *factors, const cofi_settings *settings);

/* Holds one block of each side at a time. A place that is NOWHERE adds nothing to its score. */
bool score_pairs(const scorer *scorer, const entry *pairs, size_t count, float *scores,
                 cofi_error *error);

static inline bool is_unseen(entry pair)
{
    return pair.of[USERS] == NOWHERE || pair.of[ITEMS] == NOWHERE;
}

#endif
