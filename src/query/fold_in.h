/* Fits the rows of new users to their ratings, in the way that suits the model's solver. */
#ifndef QUERY_FOLD_IN_H
#define QUERY_FOLD_IN_H

#include "model/model.h"
#include "sweep/sweep.h"

size_t fold_in_state_bytes(const cofi_model *model);

/* `rows` are zeros but for their counts, and `ratings` has a tile for each block of items. */
bool fold_in(const cofi_model *model, sweep *sweep, factor_block rows, const tile *ratings,
             cofi_error *error);

#endif
