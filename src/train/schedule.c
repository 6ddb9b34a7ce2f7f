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

typedef struct {
    uint64_t first_user, diagonal, along;
} spot;

static spot spot_of(const schedule *schedule, uint64_t position)
{
    uint64_t window_tiles = (uint64_t)schedule->width * schedule->grid.blocks[ITEMS];
    uint64_t first_user = position / window_tiles * schedule->width,
             within = position % window_tiles;
    uint64_t width = smaller(schedule->width, schedule->grid.blocks[USERS] - first_user);
    return (spot){first_user, within / width, within % width};
}

size_t schedule_tile(const schedule *schedule, uint64_t position)
{
    spot at = spot_of(schedule, position);
    return grid_tile(schedule->grid, shuffled(schedule, USERS, at.first_user + at.along),
                     shuffled(schedule, ITEMS, at.diagonal + at.along));
}

uint32_t schedule_along(const schedule *schedule, uint64_t position)
{
    return (uint32_t)spot_of(schedule, position).along;
}
