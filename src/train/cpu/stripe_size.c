#include "train/cpu/stripe_size.h"

#include "base/arithmetic.h"

/* Beyond the threads' own columns: one that is being read, and one that is being written back. */
enum { COLUMNS_IN_TRANSIT = 2 };

stripe_size stripe_size_for(factor_shape shape, size_t user_blocks, size_t planes, size_t capacity,
                            int threads)
{
    size_t row = planes * shape_block_cost(shape, USERS),
           column = planes * shape_block_cost(shape, ITEMS);
    uint32_t width = shape.store->grid.blocks[ITEMS];
    size_t workers = smaller((size_t)threads, width);

    /* Where X fits, Theta passes through once, and half of its room is for reading ahead. */
    if (width * column + workers * row <= capacity) {
        size_t rows = (capacity - width * column) / row;
        return (stripe_size){rows >= user_blocks ? rows : larger(rows / 2, workers), width};
    }

    /* Otherwise X passes once for each stripe, so all the room that it can spare goes to rows. */
    size_t spare = capacity - workers * (row + column);
    size_t in_transit = smaller(COLUMNS_IN_TRANSIT, spare / 4 / column);
    return (stripe_size){workers + (spare - in_transit * column) / row, (uint32_t)workers};
}
