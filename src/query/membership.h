/* Tells how many pairs of a batch are among a store's ratings. */
#ifndef QUERY_MEMBERSHIP_H
#define QUERY_MEMBERSHIP_H

#include "query/pairs.h"

/* Adds them to `*count`. Each thread needs tile_reader_memory. */
bool count_stored_pairs(const store *store, const pair_batch *batch, int threads, uint64_t *count,
                        cofi_error *error);

#endif
