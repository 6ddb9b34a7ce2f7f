/* Fits the rows of new users to their ratings, in the way that suits the model's solver. */
#ifndef QUERY_FOLD_IN_H
#define QUERY_FOLD_IN_H

#include "model/model.h"
#include "sweep/implicit_fit.h"
#include "sweep/least_squares.h"
#include "sweep/pairwise_fit.h"

/* All zeros is a closed one. */
typedef struct {
    row_task task;
    least_squares ratings;
    cofi_settings with_prior;
    implicit_fit implicit;
    pairwise_fit pairwise;
} fold_in;

/* What folding in holds, and the state of one open row. */
size_t fold_in_memory(const cofi_model *model);
size_t fold_in_state_bytes(const cofi_model *model);

/* Makes the task, for rows that are zeros but for their counts. */
bool fold_in_open(fold_in *fold_in, const cofi_model *model, const strip *strip, cofi_error *error);
void fold_in_close(fold_in *fold_in);

#endif
