/* An epoch of the solvers that sweep: through the blocks of users, and then of items. */
#ifndef TRAIN_ALTERNATION_H
#define TRAIN_ALTERNATION_H

#include "train/training.h"

/* The side that alternation_advance will sweep next. */
side alternation_side(const training *training);

/*
 * Sweeps a stretch of that side, and ends the epoch after the last side that is not frozen.
 * `state.squared_error` adds up the rows' parts, from the start of each side.
 */
bool alternation_advance(training *training, const row_task *task, cofi_error *error);

#endif
