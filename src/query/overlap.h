/* Counts what rows of one side share: the raters of two items, or the items of two users. */
#ifndef QUERY_OVERLAP_H
#define QUERY_OVERLAP_H

#include "query/ranker.h"

typedef struct overlap overlap;

/* What counting holds at least, and holds for each query. */
size_t overlap_memory(const store *store);
size_t overlap_query_memory(const store *store, side side);

/* It keeps decoded tiles in `spare` bytes. */
overlap *overlap_open(const store *store, side side, size_t most_queries, int threads, size_t spare,
                      cofi_error *error);
void overlap_close(overlap *overlap);

/* Counts for the queries, which are rows of `block`, with each row of `targets`. */
bool overlap_count(overlap *overlap, uint32_t block, const query *queries, size_t count,
                   uint32_t targets, cofi_error *error);

/* By row of those targets. */
const uint32_t *overlap_of(const overlap *overlap, size_t query);

#endif
