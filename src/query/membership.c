#include "query/membership.h"

#include "base/pipeline.h"
#include "query/score.h"
#include "store/tile_read.h"

typedef struct {
    size_t start, end;
    tile_reader reader;
} lane;

typedef struct {
    const store *store;
    const pair_batch *batch;
    size_t next;
    lane *lanes;
    atomic_uint_fast64_t count;
} counting;

/* Where `wanted` is among the ascending values from `start` to `end`, or `end`. */
static size_t search(const uint16_t *values, size_t start, size_t end, uint32_t wanted)
{
    for (size_t left = end - start; left > 1; left -= left / 2)
        start += values[start + left / 2] <= wanted ? left / 2 : 0;
    return start < end && values[start] == wanted ? start : end;
}

static bool tile_has(const tile *tile, entry pair)
{
    size_t run = search(tile->rows, 0, tile->runs, row_of(pair.of[USERS]));
    return run < tile->runs && search(tile->columns, tile->starts[run], tile->starts[run + 1],
                                      row_of(pair.of[ITEMS])) < tile->starts[run + 1];
}

static bool take_tile(void *context, turn *turn, cofi_error *error)
{
    (void)error;
    counting *counting = context;
    lane *lane = &counting->lanes[turn->lane];
    lane->start = counting->next;
    lane->end = counting->next =
        end_of_tile(counting->batch->on_grid, lane->start, counting->batch->count);
    turn->empty = lane->start == lane->end;
    return true;
}

static bool count_tile(void *context, turn *turn, cofi_error *error)
{
    counting *counting = context;
    lane *lane = &counting->lanes[turn->lane];
    const entry *pairs = counting->batch->on_grid;
    size_t number = grid_tile_of(counting->store->grid, pairs[lane->start]), count = 0;
    tile tile;
    if (is_unseen(pairs[lane->start]) || store_ratings(counting->store, number) == 0)
        return true;
    if (!tile_read(&lane->reader, counting->store, USERS, number, NULL, &tile, error))
        return false;
    for (size_t i = lane->start; i < lane->end; i++)
        count += tile_has(&tile, pairs[i]);
    counting->count += count;
    return true;
}

bool count_stored_pairs(const store *store, const pair_batch *batch, int threads, uint64_t *count,
                        cofi_error *error)
{
    counting counting = {store, batch, .lanes = allocate((size_t)threads, sizeof(lane), error)};
    if (!counting.lanes)
        return false;
    bool ok = pipeline_run((pipeline){take_tile, count_tile, NULL, &counting}, UNTIL_EMPTY, threads,
                           error);
    for (int i = 0; i < threads; i++)
        tile_reader_free(&counting.lanes[i].reader);
    free(counting.lanes);
    *count += counting.count;
    return ok;
}
