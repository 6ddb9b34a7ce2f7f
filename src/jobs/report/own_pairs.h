/* A model's own ratings as a test set: those that it was validated on, or else trained on. */
#ifndef JOBS_REPORT_OWN_PAIRS_H
#define JOBS_REPORT_OWN_PAIRS_H

#include "model/model.h"
#include "query/pairs.h"

size_t own_pairs_memory(const cofi_model *model);

/* For an implicit model, only those of the users that validation ranks. */
bool own_pairs_visit(const cofi_model *model, const job *job, pair_visitor *visit, void *context,
                     cofi_error *error);

#endif
