#include "query/overlap.h"

#include "store/tile_cache.h"

typedef struct {
    uint32_t start, end;
} span;

struct overlap {
    const store *store;
    side side;
    int threads;
    tile_cache *tiles[SIDES];
    uint32_t *counts;
    span spans[SIDES][BLOCK_ROWS]; /* of each row's run, in the two tiles under way */
};

size_t overlap_memory(const store *store)
{
    return sizeof(overlap) + SIDES * tile_reader_memory(store);
}

size_t overlap_query_memory(const store *store, side side)
{
    return store->most_rows[side] * sizeof(uint32_t);
}

overlap *overlap_open(const store *store, side side, size_t most_queries, int threads, size_t spare,
                      cofi_error *error)
{
    overlap *overlap = allocate(1, sizeof *overlap, error);
    if (!overlap)
        return NULL;
    overlap->store = store;
    overlap->side = side;
    overlap->threads = threads;
    if ((overlap->counts = allocate(most_queries, overlap_query_memory(store, side), error)) &&
        (overlap->tiles[USERS] = tile_cache_open(store, USERS, 1, spare / 2, error)) &&
        (overlap->tiles[ITEMS] = tile_cache_open(store, ITEMS, 1, spare / 2, error)))
        return overlap;
    overlap_close(overlap);
    return NULL;
}

void overlap_close(overlap *overlap)
{
    if (!overlap)
        return;
    tile_cache_close(overlap->tiles[USERS]);
    tile_cache_close(overlap->tiles[ITEMS]);
    free(overlap->counts);
    free(overlap);
}

static uint32_t *counts_of(const overlap *overlap, size_t query)
{
    return overlap->counts + query * overlap->store->most_rows[overlap->side];
}

const uint32_t *overlap_of(const overlap *overlap, size_t query)
{
    return counts_of(overlap, query);
}

static bool index_tile(overlap *overlap, side rows, size_t number, tile *tile, cofi_error *error)
{
    span *spans = overlap->spans[rows];
    if (!tile_cache_get(overlap->tiles[rows], 0, number, NULL, tile, error))
        return false;
    memset(spans, 0, overlap->store->most_rows[rows] * sizeof *spans);
    for (size_t run = 0; run < tile->runs; run++)
        spans[tile->rows[run]] = (span){tile->starts[run], tile->starts[run + 1]};
    return true;
}

/* From an item to its raters in one tile, and from each of those to their items in the other. */
static void walk(const overlap *overlap, const tile *out, const tile *back, uint32_t row,
                 uint32_t *restrict counts)
{
    const span *returns = overlap->spans[other_side(overlap->side)];
    for (span from = overlap->spans[overlap->side][row]; from.start < from.end; from.start++)
        for (span to = returns[out->columns[from.start]]; to.start < to.end; to.start++)
            counts[back->columns[to.start]]++;
}

bool overlap_count(overlap *overlap, uint32_t block, const query *queries, size_t count,
                   uint32_t targets, cofi_error *error)
{
    const store *store = overlap->store;
    side side = overlap->side;
    memset(overlap->counts, 0, count * overlap_query_memory(store, side));
    for (uint32_t via = 0; via < store->grid.blocks[other_side(side)]; via++) {
        size_t first = grid_crossing(store->grid, side, block, via),
               second = grid_crossing(store->grid, side, targets, via);
        tile out, back;
        if (store_ratings(store, first) == 0 || store_ratings(store, second) == 0)
            continue;
        if (!index_tile(overlap, side, first, &out, error) ||
            !index_tile(overlap, other_side(side), second, &back, error))
            return false;
#pragma omp parallel for num_threads(overlap->threads) schedule(static, 1)
        for (size_t i = 0; i < count; i++)
            walk(overlap, &out, &back, queries[i].row, counts_of(overlap, i));
    }
    return true;
}
