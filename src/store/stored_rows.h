/* The ratings of a store, as rows for the tiler of the store that replaces it. */
#ifndef STORE_STORED_ROWS_H
#define STORE_STORED_ROWS_H

#include "store/census.h"
#include "store/tiler.h"

/* For each thread. */
size_t stored_rows_memory(const store *store);

/* Each census has had census_add_store, and has given its places. */
bool stored_rows_sort(const store *store, census *const census[SIDES], tiler *tiler, const job *job,
                      int threads, cofi_error *error);

#endif
