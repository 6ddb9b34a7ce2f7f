/* Scores for pairs that are in grid order. */
#ifndef QUERY_SCORE_H
#define QUERY_SCORE_H

#include "model/model.h"
#include "model/settings.h"

/* Pairs are handed to threads in slices of this many. */
enum { SLICE_PAIRS = 32 * 1024 };

typedef struct {
    const factors *factors;
    const kernels *kernels;
    float mean, min, max;
    bool gives_chance;
    float popularity; /* the weight of log(1 + the item's ratings) */
    bool is_popularity_alone;
} scorer;

/* One that predicts. */
scorer scorer_for(const factors *factors, const cofi_settings *settings);

/* It has the model's constants and no factors, so it cannot score pairs. */
scorer model_scorer(const cofi_model *model);

/* One that orders a user's items as recommending does. `popularity` may be NAN. */
scorer ranking_scorer(const factors *factors, const cofi_settings *settings, double popularity);

/* The prediction, from the sum of the mean, the biases and the product. */
static inline float scorer_finish(const scorer *scorer, float sum)
{
    return scorer->gives_chance ? chance_of(sum)
           : sum < scorer->min  ? scorer->min
           : sum > scorer->max  ? scorer->max
                                : sum;
}

/* Holds one block of each side at a time. A place that is NOWHERE adds nothing to its score. */
bool score_pairs(const scorer *scorer, const entry *pairs, size_t count, float *scores,
                 cofi_error *error);

/* Where the pairs from `start` on leave its tile. */
size_t end_of_tile(const entry *pairs, size_t start, size_t count);

static inline bool is_unseen(entry pair)
{
    return pair.of[USERS] == NOWHERE || pair.of[ITEMS] == NOWHERE;
}

#endif
