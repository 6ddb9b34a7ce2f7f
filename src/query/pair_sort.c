#include "query/pair_sort.h"

#include "base/arithmetic.h"

/* Each side has one more block, for the ids that the store lacks. */
static uint32_t window_of(const pair_sorter *sorter)
{
    return (uint32_t)smaller(sorter->window, sorter->grid.blocks[USERS] + 1);
}

static size_t cell_count(const pair_sorter *sorter)
{
    grid grid = sorter->grid;
    return round_up(grid.blocks[USERS] + 1, window_of(sorter)) * (grid.blocks[ITEMS] + 1);
}

static uint32_t cell_of(grid grid, uint32_t window, entry placed)
{
    uint32_t user = (uint32_t)smaller(block_of(placed.of[USERS]), grid.blocks[USERS]);
    uint32_t item = (uint32_t)smaller(block_of(placed.of[ITEMS]), grid.blocks[ITEMS]);
    return (user / window * (grid.blocks[ITEMS] + 1) + item) * window + user % window;
}

size_t pair_sorter_memory(grid grid)
{
    return 2 * ((size_t)grid.blocks[USERS] + 1) * (grid.blocks[ITEMS] + 1) * sizeof(uint32_t);
}

void pair_sorter_free(pair_sorter *sorter)
{
    buffer_free(&sorter->on_grid);
    buffer_free(&sorter->position);
    buffer_free(&sorter->scores);
    buffer_free(&sorter->starts);
}

static entry with_places(const buffer places[SIDES], entry read)
{
    for (side side = USERS; places && side <= ITEMS; side++)
        read.of[side] = ((const place *)places[side].data)[read.of[side]];
    return read;
}

bool pair_sort(pair_sorter *sorter, const buffer places[SIDES], pair_batch *batch,
               cofi_error *error)
{
    size_t count = batch->count, cells = cell_count(sorter);
    uint32_t window = window_of(sorter);
    uint32_t *starts = buffer_resize(&sorter->starts, cells * sizeof *starts, error);
    uint32_t *position = buffer_resize(&sorter->position, count * sizeof *position, error);
    entry *on_grid = buffer_resize(&sorter->on_grid, count * sizeof *on_grid, error);
    float *scores = buffer_resize(&sorter->scores, count * sizeof *scores, error);
    if (!starts || !position || !on_grid || !scores)
        return false;

    memset(starts, 0, cells * sizeof *starts);
    for (size_t i = 0; i < count; i++) {
        position[i] = cell_of(sorter->grid, window, with_places(places, batch->as_read[i]));
        starts[position[i]]++;
    }
    for (size_t cell = 0, before = 0; cell < cells; cell++) {
        size_t size = starts[cell];
        starts[cell] = (uint32_t)before;
        before += size;
    }
    for (size_t i = 0; i < count; i++) {
        position[i] = starts[position[i]]++;
        on_grid[position[i]] = with_places(places, batch->as_read[i]);
    }
    batch->on_grid = on_grid;
    batch->position = position;
    batch->scores = scores;
    return true;
}
