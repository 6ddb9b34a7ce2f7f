#include "store/grid.h"

#include "base/arithmetic.h"

#include <cofi/store.h>
#include <math.h>

enum {
    LEAST_BLOCKS = 8,  /* the shorter side of the grid caps the threads that can train */
    SHORTEST_RUN = 12, /* a user's row is fetched once for each run, so short runs are slow */
};

static uint32_t blocks_for(uint64_t rows, uint64_t wanted)
{
    return (uint32_t)clamp(larger(wanted, LEAST_BLOCKS), divide_up(rows, BLOCK_ROWS), rows);
}

grid grid_choose(uint64_t users, uint64_t items, uint64_t ratings)
{
    ratings = smaller(ratings, users * items);
    uint64_t tiles = divide_up(ratings, TILE_RATINGS), square = (uint64_t)sqrt((double)tiles);
    uint32_t item_blocks = blocks_for(items, smaller(square, ratings / users / SHORTEST_RUN));
    uint32_t user_blocks = blocks_for(users, divide_up(tiles, item_blocks));
    return (grid){{[USERS] = user_blocks, [ITEMS] = item_blocks}};
}

grid grid_with_room(grid grid, const uint64_t rows[SIDES])
{
    for (side side = USERS; side <= ITEMS; side++) {
        uint64_t expected = smaller(rows[side] + rows[side] / 8, COFI_MAX_IDS);
        grid.blocks[side] = (uint32_t)larger(grid.blocks[side], divide_up(expected, BLOCK_ROWS));
    }
    return grid;
}

bool grid_suits(grid grid, const uint64_t rows[SIDES], uint64_t ratings)
{
    struct grid chosen = grid_choose(rows[USERS], rows[ITEMS], ratings);
    bool suits = true;
    for (side side = USERS; side <= ITEMS; side++)
        suits &= rows[side] <= (uint64_t)grid.blocks[side] * BLOCK_ROWS &&
                 4 * grid.blocks[side] >= 3 * chosen.blocks[side];
    return suits;
}

size_t grid_tile_by_windows(grid grid, uint64_t position)
{
    uint64_t window_tiles = (uint64_t)WINDOW_BLOCKS * grid.blocks[ITEMS];
    uint64_t first = position / window_tiles * WINDOW_BLOCKS, within = position % window_tiles;
    uint64_t height = smaller(WINDOW_BLOCKS, grid.blocks[USERS] - first);
    return grid_tile(grid, (uint32_t)(first + within % height), (uint32_t)(within / height));
}
