/*
 * One process's part of a run: the user blocks that it owns, their tiles, and room for X.
 *
 * A user block never changes its owner. An item block has one holder at a time, whose copy is the
 * true one: the last process to have used it.
 */
#ifndef TRAIN_MPI_SHARE_H
#define TRAIN_MPI_SHARE_H

#include "train/cpu/runner.h"
#include "train/mpi/team.h"
#include "train/workspace.h"

typedef struct {
    cofi_team *team;
    pass_room room;
    folder *scratch;
    factors factors; /* in which the user blocks of others take no space, and may not be used */
    runner *runner;
    struct relay *relay;
    int *holders; /* of each item block */
    void *bin;    /* for a block that arrives when it cannot be kept */

    pass_sums sums[BATCH_TILES]; /* of the last batch; zeros for the tiles of others */
    cofi_error failure;          /* the first, after which the share does no more work */
} share;

/* In turn, because a window of the schedule then falls evenly on the processes. */
static inline int owner_of(const cofi_team *team, uint32_t user_block)
{
    return (int)(user_block % (uint32_t)team->processes);
}

static inline size_t holders_bytes(const share *share)
{
    return share->factors.shape.store->grid.blocks[ITEMS] * sizeof *share->holders;
}

/* The pager also gets `guests` blocks, after those of the shape, that fit any user block. */
share *share_open(workspace_request request, allowance granted, size_t guests, cofi_error *error);
void share_close(share *share);

#endif
