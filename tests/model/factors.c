#include "model/factors.h"
#include "support/support.h"

Test(factors, sizes_do_not_overflow_past_two_to_the_31)
{
    store huge = {.grid = {{100000, 10}}, .most_rows = {BLOCK_ROWS, BLOCK_ROWS}};
    factor_shape shape = {&huge, COFI_MAX_RANK, 1};
    size_t floats = (size_t)100010 * BLOCK_ROWS * COFI_MAX_RANK;
    cr_assert_float_eq((double)shape_capacity(shape, SIZE_MAX, SIZE_MAX) / (double)floats,
                       sizeof(float), 0.15);
    block_id last = shape_block(shape, shape_blocks(shape) - 1);
    cr_assert(last.side == ITEMS && last.block == 9);
}
