#ifndef STORE_MERGE_H
#define STORE_MERGE_H

#include "store/convert.h"

/* As convert_onto, and sees to it that no tile has grown out of bounds. */
bool store_merge(folder *folder, const cofi_input *ratings, store_base base, const job *job,
                 store_record *record, uint64_t *added, cofi_error *error);

#endif
