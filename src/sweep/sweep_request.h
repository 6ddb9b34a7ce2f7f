/* One call to a sweep, as each of its methods see it. */
#ifndef SWEEP_SWEEP_REQUEST_H
#define SWEEP_SWEEP_REQUEST_H

#include "sweep/row_task.h"
#include "sweep/strip.h"

typedef struct {
    strip *strip;
    const row_task *task;
    size_t states_bytes;
    side side;
    uint32_t first, end; /* blocks */

    /* In place of the factors' own block and its ratings, or NULL. */
    const factor_block *given_rows;
    const tile *given_tiles;

    size_t whole_room; /* for the tiles of any one of the blocks; 0 if they are given */
} sweep_request;

/* Release the block even after a failure. */
static inline bool request_acquire(const sweep_request *request, uint32_t block,
                                   factor_block planes[MOST_PLANES], cofi_error *error)
{
    if (!request->given_rows)
        return factors_acquire_planes(request->strip->factors, (block_id){request->side, block},
                                      request->task->own, planes, error);
    planes[PARAMETERS] = *request->given_rows;
    return true;
}

static inline void request_release(const sweep_request *request, uint32_t block,
                                   const factor_block planes[MOST_PLANES])
{
    if (!request->given_rows)
        factors_release_planes(request->strip->factors, (block_id){request->side, block}, planes);
}

static inline uint32_t request_rows(const sweep_request *request, uint32_t block)
{
    return request->given_rows
               ? request->given_rows->count
               : store_rows(request->strip->factors->shape.store, request->side, block);
}

/* What the pager needs to hold one block of the rows. */
static inline size_t request_block_cost(const sweep_request *request)
{
    return request->given_rows
               ? 0
               : planes_counted(request->task->own) *
                     shape_block_cost(request->strip->factors->shape, request->side);
}

static inline uint32_t request_others(const sweep_request *request)
{
    return request->strip->factors->shape.store->grid.blocks[other_side(request->side)];
}

/* The other side's block, in the plane that the task reads. */
static inline block_id request_other(const sweep_request *request, uint32_t block)
{
    return (block_id){other_side(request->side), block, request->task->fixed};
}

#endif
