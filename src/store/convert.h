#ifndef STORE_CONVERT_H
#define STORE_CONVERT_H

#include "base/job.h"
#include "store/store.h"

/* Whether the input is one folder that cofi wrote, and not ratings to be read. */
bool input_is_store(const cofi_input *input);

/* Writes the files of a store in `folder`, for the caller to commit. */
bool convert_into(folder *folder, const cofi_input *ratings, const job *job, store_record *record,
                  cofi_error *error);

#endif
