#include "train/schedule.h"
#include "support/support.h"

Test(schedule, gives_each_tile_once)
{
    enum { MAX_BLOCKS = 40 };
    for (uint32_t i = 0; i < MAX_BLOCKS * MAX_BLOCKS; i++) {
        grid grid = {{1 + i / MAX_BLOCKS, 1 + i % MAX_BLOCKS}};
        schedule schedule = schedule_for(grid, 7, (int)i);
        bool seen[MAX_BLOCKS * MAX_BLOCKS] = {0}, sound = true;
        for (uint32_t row = 0; row < grid.blocks[USERS]; row++)
            for (uint32_t column = 0; column < grid.blocks[ITEMS]; column++) {
                size_t tile = schedule_tile(&schedule, row, column);
                sound &= tile < grid_tiles(grid) && !seen[tile];
                seen[tile] = true;
            }
        cr_assert(sound, "%u x %u", grid.blocks[USERS], grid.blocks[ITEMS]);
    }
}

Test(schedule, keeps_neighbouring_user_blocks_in_neighbouring_rows)
{
    enum { ROWS = 367 };
    for (int epoch = 0; epoch < 50; epoch++) {
        schedule schedule = schedule_for((grid){{ROWS, 20}}, 7, epoch);
        for (uint32_t row = 1; row < ROWS; row++) {
            uint32_t gap = (ROWS + schedule_block(&schedule, USERS, row) -
                            schedule_block(&schedule, USERS, row - 1)) %
                           ROWS;
            cr_assert(gap == 1 || gap == ROWS - 1);
        }
    }
}

Test(schedule, cuts_the_rows_into_the_fewest_stripes_of_even_height)
{
    schedule schedule = schedule_for((grid){{100, 3}}, 1, 0);
    int stripes = 0;
    for (stripe rows = {0}; rows.end < 100; stripes++) {
        rows = schedule_stripe(&schedule, rows.end, 45);
        cr_assert(stripe_height(rows) == 33 || stripe_height(rows) == 34);
    }
    cr_assert_eq(stripes, 3);
}

Test(schedule, counts_past_two_to_the_32_tiles)
{
    grid grid = {{200000, 100000}};
    schedule schedule = schedule_for(grid, 1, 0);
    size_t highest = 0;
    for (uint32_t row = 0; row < grid.blocks[USERS]; row += 100)
        highest = larger(highest, schedule_tile(&schedule, row, row / 2));
    cr_assert(highest > UINT32_MAX && highest < grid_tiles(grid));
}
