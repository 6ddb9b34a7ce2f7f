/* Counts what rows of one side share: the raters of two items, or the items of two users. */
#ifndef QUERY_OVERLAP_H
#define QUERY_OVERLAP_H

#include "query/hit_lists.h"
#include "store/store.h"

typedef struct overlap overlap;

/* Rows of one block. */
typedef struct {
    uint32_t block;
    const query *queries;
    size_t count;
} query_set;

/* What one query shares with the rows of a block of targets. */
typedef struct {
    const uint32_t *counts; /* for each row */
    const uint16_t *rows;   /* those whose count is not 0, in any order */
    size_t size;
} shared_counts;

/* Is called from several threads, once for each query. */
typedef void overlap_sink(const void *context, query query, shared_counts shared);

/* What counting needs at least, and what each of its threads does. */
size_t overlap_memory(const store *store, side side);
size_t overlap_thread_memory(const store *store, side side);

overlap *overlap_open(const store *store, side side, size_t most_queries, int threads, size_t spare,
                      cofi_error *error);
void overlap_close(overlap *overlap);

bool overlap_count(overlap *overlap, query_set set, uint32_t targets, overlap_sink *sink,
                   const void *context, cofi_error *error);

#endif
