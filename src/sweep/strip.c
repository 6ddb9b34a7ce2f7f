#include "sweep/strip.h"

#include "base/arithmetic.h"
#include "base/pipeline.h"

static size_t room_for(const store *store, strip_source source, uint32_t other)
{
    size_t tile = grid_crossing(store->grid, source.side, source.block, other);
    return source.given ? 0 : tile_room(store, source.side, tile);
}

size_t strip_least_room(const store *store)
{
    return tile_most_room(store);
}

size_t strip_whole_room(const store *store, side rows)
{
    size_t most = strip_least_room(store);
    for (uint32_t block = 0; block < store->grid.blocks[rows]; block++) {
        size_t room = 0;
        for (uint32_t other = 0; other < store->grid.blocks[other_side(rows)]; other++)
            room += room_for(store, (strip_source){rows, block}, other);
        most = larger(most, room);
    }
    return most;
}

size_t strip_thread_memory(const store *store)
{
    return SIDES * (tile_reader_memory(store) - tile_most_room(store));
}

strip *strip_open(const factors *factors, strip_limits limits, cofi_error *error)
{
    const store *store = factors->shape.store;
    size_t blocks = larger(store->grid.blocks[USERS], store->grid.blocks[ITEMS]);
    strip *strip = allocate(1, sizeof *strip, error);
    if (!strip)
        return NULL;
    strip->factors = factors;
    strip->limits = limits;
    bool ok = (strip->blocks = allocate(blocks, sizeof *strip->blocks, error)) &&
              (strip->tiles = allocate(blocks, sizeof *strip->tiles, error)) &&
              (strip->offsets = allocate(blocks, sizeof *strip->offsets, error)) &&
              (strip->room = allocate_pages(limits.room, error));
    for (side side = USERS; ok && side <= ITEMS; side++)
        ok = (strip->caches[side] =
                  tile_cache_open(store, side, limits.threads, limits.cache[side], error));
    if (ok)
        return strip;
    strip_close(strip);
    return NULL;
}

void strip_close(strip *strip)
{
    if (!strip)
        return;
    strip_release(strip);
    tile_cache_close(strip->caches[USERS]);
    tile_cache_close(strip->caches[ITEMS]);
    free_pages(strip->room, strip->limits.room);
    free(strip->offsets);
    free(strip->tiles);
    free(strip->blocks);
    free(strip);
}

static block_id held_id(const strip *strip, uint32_t block)
{
    return (block_id){other_side(strip->source.side), block, strip->plane};
}

void strip_release(strip *strip)
{
    for (; strip->end > strip->first; strip->end--) {
        if (strip->blocks[strip->end - 1].rows && !strip->subsets)
            factors_release(strip->factors, held_id(strip, strip->end - 1));
        strip->blocks[strip->end - 1].rows = NULL;
    }
}

static bool hold_block(void *context, turn *turn, cofi_error *error)
{
    strip *strip = context;
    strip_source source = strip->source;
    const store *store = strip->factors->shape.store;
    uint32_t block = strip->first + (uint32_t)turn->number;
    size_t number = grid_crossing(store->grid, source.side, source.block, block);
    strip->tiles[block] = source.given ? source.given[block] : (tile){0};
    if (!source.given && store_ratings(store, number) > 0 &&
        !tile_cache_get(strip->caches[source.side], turn->lane, number,
                        strip->room + strip->offsets[block], &strip->tiles[block], error))
        return false;
    if (!strip->subsets)
        return factors_acquire(strip->factors, held_id(strip, block), TO_READ,
                               &strip->blocks[block], error);
    strip->blocks[block] = strip->subsets[block].rows;
    row_subset_renumber(&strip->subsets[block], &strip->tiles[block]);
    return true;
}

size_t strip_max_blocks(const strip *strip, side rows)
{
    factor_shape shape = strip->factors->shape;
    if (strip->subsets)
        return shape.store->grid.blocks[other_side(rows)];
    size_t room = strip->limits.capacity - shape_block_cost(shape, rows);
    return smaller(room / shape_block_cost(shape, other_side(rows)), PAGER_MOST_HELD);
}

void strip_prefetch_tiles(const strip *strip, side rows, uint32_t block)
{
    grid grid = strip->factors->shape.store->grid;
    for (uint32_t other = 0; other < grid.blocks[other_side(rows)]; other++)
        tile_cache_expect(strip->caches[rows], grid_crossing(grid, rows, block, other));
}

static uint32_t group_end(const strip *strip, strip_source source, uint32_t first)
{
    size_t most =
        smaller(first + strip_max_blocks(strip, source.side), strip_length(strip, source));
    uint32_t end = first;
    for (size_t used = 0; end < most; end++) {
        strip->offsets[end] = used;
        used += room_for(strip->factors->shape.store, source, end);
        if (used > strip->limits.room)
            break;
    }
    return end;
}

bool strip_hold(strip *strip, strip_source source, plane plane, uint32_t first, cofi_error *error)
{
    strip_release(strip);
    strip->source = source;
    strip->plane = plane;
    strip->first = first;
    strip->end = group_end(strip, source, first);
    return pipeline_run_unordered(hold_block, strip, strip->end - first, strip->limits.threads,
                                  error);
}
