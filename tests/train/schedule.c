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

Test(schedule, spreads_a_window_evenly_over_processes_that_own_blocks_in_turn)
{
    enum { PROCESSES = 4 };
    grid grid = {{367, 20}};
    for (int epoch = 0; epoch < 50; epoch++) {
        schedule schedule = schedule_for(grid, 7, epoch);
        uint32_t owned[PROCESSES] = {0};
        for (uint64_t position = 0; position < schedule.width; position++)
            owned[grid_block(grid, schedule_tile(&schedule, position), USERS) % PROCESSES]++;
        for (int process = 0; process < PROCESSES; process++)
            cr_assert_leq(owned[process], schedule.width / PROCESSES + 1);
    }
}

Test(schedule, counts_past_two_to_the_32_tiles)
{
    grid grid = {{200000, 100000}};
    schedule schedule = schedule_for(grid, 1, 0);
    size_t highest = 0;
    for (uint64_t back = 1; back <= 1000; back++)
        highest = larger(
            highest, schedule_tile(&schedule, grid_tiles(grid) - back * (grid_tiles(grid) / 1000)));
    cr_assert(highest > UINT32_MAX && highest < grid_tiles(grid));
}
