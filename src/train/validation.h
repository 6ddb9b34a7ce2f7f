/*
 * Held-out ratings, looked up and sorted onto the grid once. They are kept in the model's folder,
 * as a pack of slices of entries, so that a resumed run still has them.
 */
#ifndef TRAIN_VALIDATION_H
#define TRAIN_VALIDATION_H

#include "base/job.h"
#include "query/score.h"

enum { VALIDATION_THREAD_BYTES = SLICE_PAIRS * (sizeof(entry) + sizeof(float)) };

bool validation_write(const store *store, const cofi_input *ratings, const job *job, folder *folder,
                      pack_name *name, cofi_error *error);

bool validation_rmse(const pack *validation, const scorer *scorer, int threads, double *rmse,
                     cofi_error *error);

#endif
