#ifndef STORE_CONVERT_H
#define STORE_CONVERT_H

#include "base/job.h"
#include "store/store.h"

/* Whether the path is a folder, which can only be meant as a store. */
bool input_is_store(const cofi_input *input);

/* Writes the files of a store in `folder`, for the caller to commit. */
bool convert_into(folder *folder, const cofi_input *ratings, const job *job, store_record *record,
                  cofi_error *error);

#endif
