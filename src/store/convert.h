/* Makes a store from ratings, or from a store and more ratings. */
#ifndef STORE_CONVERT_H
#define STORE_CONVERT_H

#include "base/job.h"
#include "store/store.h"

/* Whether the input is one folder that cofi wrote, and not ratings to be read. */
bool input_is_store(const cofi_input *input);

/* Opens the input if it is a store, and otherwise converts it in `folder`. */
store *store_for(const cofi_input *ratings, folder *folder, const job *job, cofi_error *error);

/* Writes the files of a store in `folder`, for the caller to commit. */
bool convert_into(folder *folder, const cofi_input *ratings, const job *job, store_record *record,
                  cofi_error *error);

/* A store to add ratings to, and to take ids out of. */
typedef struct {
    const store *store; /* whose memory the job already holds */
    cofi_ids erased[SIDES];
    bool must_rebuild; /* even where its rows could stay as they are */
} store_base;

/*
 * Likewise, with all that `base` has coming before `ratings`, whose path may be NULL. An input that
 * has gone into the base before is skipped. `*added` counts the rows of the others.
 */
bool convert_onto(folder *folder, const cofi_input *ratings, store_base base, const job *job,
                  store_record *record, uint64_t *added, cofi_error *error);

#endif
