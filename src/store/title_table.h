#ifndef STORE_TITLE_TABLE_H
#define STORE_TITLE_TABLE_H

#include "base/job.h"
#include "store/store.h"

/*
 * Adds to a store, just written, the titles of `base`, which may be NULL, and over them those of
 * the input's names file or of its MovieLens set.
 */
bool title_table_write(folder *folder, const cofi_input *input, const store *base, const job *job,
                       store_record *record, cofi_error *error);

#endif
