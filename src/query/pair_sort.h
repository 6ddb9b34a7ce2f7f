/*
 * Sorts a batch of pairs onto a store's grid: by window of user blocks, then by item block, then by
 * user block. A window then stays in memory while the item blocks pass by once.
 */
#ifndef QUERY_PAIR_SORT_H
#define QUERY_PAIR_SORT_H

#include "input/reader.h"
#include "store/store.h"

typedef struct {
    size_t count;
    const reader *reader;     /* NULL for pairs that had their places already */
    const entry *as_read;     /* with the reader's numbers */
    const entry *on_grid;     /* with places, which may be NOWHERE */
    const uint32_t *position; /* of each of `as_read` in `on_grid` */
    float *scores;            /* room for a value for each of `on_grid` */
} pair_batch;

/* What a batch takes for each pair. */
enum { PAIR_BYTES = 2 * sizeof(entry) + sizeof(uint32_t) + sizeof(float) };

/* More would save little paging, and put off the first results. */
enum { MAX_BATCH_PAIRS = 4 << 20 };

/* Set `grid` and `window`, and leave the rest zeros. */
typedef struct {
    grid grid;
    size_t window; /* in user blocks, from 1 */
    buffer on_grid, position, scores, starts;
} pair_sorter;

/* What it takes beside the pairs. */
size_t pair_sorter_memory(grid grid);
void pair_sorter_free(pair_sorter *sorter);

/*
 * Fills in the batch, which has its count and `as_read`, until the next call. `places` gives the
 * place of each of the reader's numbers, and is NULL for pairs that have their places.
 */
bool pair_sort(pair_sorter *sorter, const buffer places[SIDES], pair_batch *batch,
               cofi_error *error);

#endif
