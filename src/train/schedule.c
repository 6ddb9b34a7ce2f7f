#include "train/schedule.h"

#include "base/arithmetic.h"
#include "base/random.h"

schedule schedule_for(grid grid, int64_t seed, int epoch)
{
    uint32_t users = grid.blocks[USERS];
    uint64_t windows = divide_up(users, WINDOW_BLOCKS);
    schedule made = {.grid = grid, .width = (uint32_t)divide_up(users, windows)};
    made.key = random_at(random_at((uint64_t)seed, SIDES), (uint64_t)epoch);
    for (side side = USERS; side <= ITEMS; side++) {
        uint64_t bits = random_at(made.key, side), blocks = grid.blocks[side];
        made.first[side] = (uint32_t)((bits >> 32) % blocks);
        made.stride[side] = (uint32_t)next_coprime((uint32_t)bits % blocks, blocks);
    }
    /* A window of neighbours falls evenly on any number of processes, which own blocks in turn. */
    if (windows > 1)
        made.stride[USERS] = made.key % 2 ? 1 : users - 1;
    return made;
}

static uint32_t shuffled(const schedule *schedule, side side, uint64_t block)
{
    return (uint32_t)((schedule->first[side] + block * schedule->stride[side]) %
                      schedule->grid.blocks[side]);
}

size_t schedule_tile(const schedule *schedule, uint64_t position)
{
    grid grid = schedule->grid;
    uint64_t window_tiles = (uint64_t)schedule->width * grid.blocks[ITEMS];
    uint64_t first_user = position / window_tiles * schedule->width,
             within = position % window_tiles;
    uint64_t width = smaller(schedule->width, grid.blocks[USERS] - first_user);
    uint64_t diagonal = within / width, along = within % width;
    return grid_tile(grid, shuffled(schedule, USERS, first_user + along),
                     shuffled(schedule, ITEMS, diagonal + along));
}
