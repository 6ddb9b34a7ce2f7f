/*
 * Reads pairs in bounded batches and sorts each batch onto a store's grid. Random access would
 * defeat the memory budget; in this order, few blocks are needed at a time.
 */
#ifndef QUERY_PAIRS_H
#define QUERY_PAIRS_H

#include "query/pair_sort.h"

typedef bool pair_visitor(void *context, const pair_batch *batch, cofi_error *error);

/* The least that reading needs, beside and for each thread. */
size_t pairs_shared_memory(const store *store);
size_t pairs_thread_memory(void);

typedef struct {
    const cofi_input *input;
    reading reading;
    pair_visitor *visit;
    void *context;
    size_t window; /* the user blocks that can stay in memory */
} pair_request;

bool pairs_read(const store *store, pair_request request, const job *job, allowance allowance,
                cofi_error *error);

#endif
