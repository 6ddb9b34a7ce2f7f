/* Leaves a share of the pairs out of every tile that is read, by a hash of the pair's places. */
#ifndef STORE_HOLDOUT_H
#define STORE_HOLDOUT_H

#include "kernels/pass.h"
#include "store/grid.h"

#include <stdbool.h>

/* All zeros leaves nothing out. */
typedef struct {
    uint64_t key;
    uint64_t from, span; /* of the hashes that are held out */
    bool is_inverted;    /* keeps those alone */
} holdout;

/* The folds of one fraction and seed do not overlap. */
holdout holdout_for(double fraction, int fold, int64_t seed);

/* `first` has the first place of each side's block. */
void holdout_filter(holdout holdout, side rows, const place first[SIDES], tile *tile);

#endif
