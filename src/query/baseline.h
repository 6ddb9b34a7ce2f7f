/* What a model has to beat: the mean and two biases, fitted to its ratings with no factors. */
#ifndef QUERY_BASELINE_H
#define QUERY_BASELINE_H

#include "base/job.h"
#include "model/factors.h"

/* What fitting needs, beside and for each thread. Afterwards only the threads' blocks remain. */
size_t baseline_memory(const store *store);
size_t baseline_thread_memory(const store *store);

/* Returns factors of rank 0. They keep what they take off `granted->spare`. */
factors *baseline_fit(const store *store, folder *folder, const job *job, allowance *granted,
                      cofi_error *error);

#endif
