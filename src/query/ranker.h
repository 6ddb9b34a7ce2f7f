/* Keeps the best targets of each of many queries, as the blocks of targets pass by in order. */
#ifndef QUERY_RANKER_H
#define QUERY_RANKER_H

#include "kernels/kernels.h"
#include "query/hit_lists.h"
#include "store/store.h"

typedef struct {
    /* An offset of -INFINITY leaves the target out. */
    target_weight (*weigh)(const void *context, place target, row_terms terms, float norm);
    /* The last word on a score that may enter a list. It sees each query's targets in order. */
    float (*judge)(void *context, size_t query, uint32_t row, float score);
    void *context;
    bool unit_queries; /* scales each query to a norm of 1 */
} ranking_rule;

typedef struct ranker ranker;

/* What a ranker holds, and holds for each query. */
size_t ranker_memory(int rank);
size_t ranker_query_memory(int rank);

ranker *ranker_open(int rank, size_t most_queries, int threads, cofi_error *error);
void ranker_close(ranker *ranker);

/* In this order. The queries and the lists last until the end, and `rows` need not. */
void ranker_begin(ranker *ranker, ranking_rule rule, factor_block rows, const query *queries,
                  size_t count, hit_lists *lists);
void ranker_scan(ranker *ranker, uint32_t number, factor_block targets);
void ranker_end(ranker *ranker); /* sorts each list, best first */

#endif
