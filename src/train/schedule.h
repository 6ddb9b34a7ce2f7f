/*
 * The order of the tiles in an epoch: a pure function of the grid, the seed and the epoch.
 *
 * Two tiles conflict only if they share a block. So any execution that keeps conflicting tiles in
 * this order gives the same bits. It takes a window of user blocks at a time, by diagonals: the
 * tiles of a diagonal that fits the grid never conflict (Gemulla, Nijkamp, Haas and Sismanis 2011).
 */
#ifndef TRAIN_SCHEDULE_H
#define TRAIN_SCHEDULE_H

#include "store/grid.h"

typedef struct {
    grid grid;
    uint64_t key;                         /* for whatever else is shuffled in this epoch */
    uint32_t width;                       /* of a window; the last may be narrower */
    uint32_t first[SIDES], stride[SIDES]; /* a shuffle of each side's blocks */
} schedule;

schedule schedule_for(grid grid, int64_t seed, int epoch);

/* Positions run from 0 to grid_tiles, and give each tile once. */
size_t schedule_tile(const schedule *schedule, uint64_t position);

/* How far along its diagonal that tile is, which is the place of its user block in the window. */
uint32_t schedule_along(const schedule *schedule, uint64_t position);

#endif
