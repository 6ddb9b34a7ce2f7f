/*
 * The order of the tiles in an epoch: a pure function of the grid, the seed and the epoch.
 *
 * An epoch shuffles the user blocks into rows and the item blocks into columns. The tile at (row,
 * column) follows only its neighbours at (row - 1, column) and (row, column - 1). Tiles conflict
 * only if they share a block, so every execution that keeps to this wavefront gives the same bits,
 * whatever the threads, the processes, or the number of rows that it takes at a time.
 */
#ifndef TRAIN_SCHEDULE_H
#define TRAIN_SCHEDULE_H

#include "store/grid.h"

typedef struct {
    grid grid;
    uint64_t key;                         /* for whatever else is shuffled in this epoch */
    uint32_t first[SIDES], stride[SIDES]; /* a shuffle of each side's blocks */
} schedule;

/* Neighbouring rows are neighbouring user blocks, so that a process can own a run of them. */
schedule schedule_for(grid grid, int64_t seed, int epoch);

/* The user block of a row, or the item block of a column. */
uint32_t schedule_block(const schedule *schedule, side side, uint32_t index);

size_t schedule_tile(const schedule *schedule, uint32_t row, uint32_t column);

/* The rows from `first` up to `end`. They stay in memory while the columns pass by. */
typedef struct {
    uint32_t first, end;
} stripe;

static inline uint32_t stripe_height(stripe stripe)
{
    return stripe.end - stripe.first;
}

/* The first of the fewest stripes of about equal height that cover the rows from `first` on. */
stripe schedule_stripe(const schedule *schedule, uint32_t first, size_t max_height);

#endif
