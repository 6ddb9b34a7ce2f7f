/* Users and items fall into blocks. The ratings of a user block and an item block are a tile. */
#ifndef STORE_GRID_H
#define STORE_GRID_H

#include "input/entry.h"

#include <stdbool.h>
#include <stddef.h>

enum { BLOCK_BITS = 14, BLOCK_ROWS = 1 << BLOCK_BITS, TILE_RATINGS = 256 * 1024 };

/* Well above the average tile. Dealing keeps tiles under this. */
enum { HEAVY_TILE_RATINGS = TILE_RATINGS + TILE_RATINGS / 4 };

/* Work that has no plan for its memory takes a window of this many user blocks at a time. */
enum { WINDOW_BLOCKS = 16 };

/* Where a user or an item lives: its block, and its row in that block. Users never see one. */
typedef uint32_t place;
#define NOWHERE UINT32_MAX

static inline place place_at(uint32_t block, uint32_t row)
{
    return block << BLOCK_BITS | row;
}

static inline uint32_t block_of(place place)
{
    return place >> BLOCK_BITS;
}

static inline uint32_t row_of(place place)
{
    return place % BLOCK_ROWS;
}

typedef struct grid {
    uint32_t blocks[SIDES];
} grid;

/* From the data alone, so that threads, memory and rank never change a store. */
grid grid_choose(uint64_t users, uint64_t items, uint64_t ratings);

/* For a store that is growing, so that the next few rows do not overflow its blocks. */
grid grid_with_room(grid grid, const uint64_t rows[SIDES]);

/* Whether `grid` holds the rows, and is not much coarser than the one that they call for. */
bool grid_suits(grid grid, const uint64_t rows[SIDES], uint64_t ratings);

/* Rows are dealt out over the blocks in turn. */
static inline place place_dealt(uint32_t number, uint32_t blocks)
{
    return place_at(number % blocks, number / blocks);
}

static inline size_t grid_tiles(grid grid)
{
    return (size_t)grid.blocks[USERS] * grid.blocks[ITEMS];
}

static inline size_t grid_tile(grid grid, uint32_t user_block, uint32_t item_block)
{
    return (size_t)user_block * grid.blocks[ITEMS] + item_block;
}

/* Goes through the tiles a window at a time, and through each window an item block at a time. */
size_t grid_tile_by_windows(grid grid, uint64_t position);

/* The tile where a block of `side` meets one of the other side. */
static inline size_t grid_crossing(grid grid, side side, uint32_t block, uint32_t other)
{
    return side == USERS ? grid_tile(grid, block, other) : grid_tile(grid, other, block);
}

static inline uint32_t grid_block(grid grid, size_t tile, side side)
{
    return (uint32_t)(side == USERS ? tile / grid.blocks[ITEMS] : tile % grid.blocks[ITEMS]);
}

/* Of an entry that holds places. */
static inline size_t grid_tile_of(grid grid, entry entry)
{
    return grid_tile(grid, block_of(entry.of[USERS]), block_of(entry.of[ITEMS]));
}

#endif
