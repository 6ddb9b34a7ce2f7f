#include "train/schedule.h"

#include "base/arithmetic.h"
#include "base/random.h"

schedule schedule_for(grid grid, int64_t seed, int epoch)
{
    schedule made = {grid, random_at(random_at((uint64_t)seed, SIDES), (uint64_t)epoch)};
    uint64_t users = random_at(made.key, USERS), items = random_at(made.key, ITEMS);
    made.first[USERS] = (uint32_t)((users >> 32) % grid.blocks[USERS]);
    made.first[ITEMS] = (uint32_t)((items >> 32) % grid.blocks[ITEMS]);
    made.stride[USERS] = made.key % 2 ? 1 : grid.blocks[USERS] - 1;
    made.stride[ITEMS] =
        (uint32_t)next_coprime((uint32_t)items % grid.blocks[ITEMS], grid.blocks[ITEMS]);
    return made;
}

uint32_t schedule_block(const schedule *schedule, side side, uint32_t index)
{
    return (uint32_t)((schedule->first[side] + (uint64_t)index * schedule->stride[side]) %
                      schedule->grid.blocks[side]);
}

size_t schedule_tile(const schedule *schedule, uint32_t row, uint32_t column)
{
    return grid_tile(schedule->grid, schedule_block(schedule, USERS, row),
                     schedule_block(schedule, ITEMS, column));
}

stripe schedule_stripe(const schedule *schedule, uint32_t first, size_t max_height)
{
    uint32_t left = schedule->grid.blocks[USERS] - first;
    return (stripe){first, first + (uint32_t)divide_up(left, divide_up(left, max_height))};
}
