#include "train/schedule.h"
#include "support/support.h"

Test(schedule, gives_each_tile_once_and_no_conflict_within_a_diagonal)
{
    enum { MOST = 40 };
    for (uint32_t i = 0; i < MOST * MOST; i++) {
        grid grid = {{1 + i / MOST, 1 + i % MOST}};
        schedule schedule = schedule_for(grid, 7, (int)i);
        bool seen[MOST * MOST] = {0}, sound = true;
        for (size_t position = 0; position < grid_tiles(grid); position++) {
            size_t tile = schedule_tile(&schedule, position);
            sound &= tile < grid_tiles(grid) && !seen[tile];
            seen[tile] = true;
            for (size_t before = 0;
                 position < smaller(schedule.width, grid.blocks[ITEMS]) && before < position;
                 before++)
                for (side side = USERS; side <= ITEMS; side++)
                    sound &= grid_block(grid, tile, side) !=
                             grid_block(grid, schedule_tile(&schedule, before), side);
        }
        cr_assert(sound, "%u x %u", grid.blocks[USERS], grid.blocks[ITEMS]);
    }
}

Test(schedule, counts_past_two_to_the_32_tiles)
{
    grid grid = {{200000, 100000}};
    schedule schedule = schedule_for(grid, 1, 0);
    size_t highest = 0;
    for (uint64_t back = 1; back <= 1000; back++)
        highest = larger(highest, schedule_tile(&schedule, grid_tiles(grid) - back));
    cr_assert(highest > UINT32_MAX && highest < grid_tiles(grid));
}
