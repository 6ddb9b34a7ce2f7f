/* The errors of the live factors on validation ratings. */
#ifndef TRAIN_VALIDATION_ERRORS_H
#define TRAIN_VALIDATION_ERRORS_H

#include "query/error_sums.h"
#include "query/score.h"

/* Adds them up a slice at a time, so that the sums depend on neither the threads nor the budget. */
bool validation_sum_errors(const pack *held_out, const scorer *scorer, int threads,
                           error_sums *sums, cofi_error *error);

#endif
