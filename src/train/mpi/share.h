/*
 * One process's part of a run: the user blocks that it owns, their tiles, and room for X.
 *
 * A user block never changes its owner. An item block has one holder at a time, whose copy is the
 * true one: the last process to have used it.
 */
#ifndef TRAIN_MPI_SHARE_H
#define TRAIN_MPI_SHARE_H

#include "train/cpu/stripe_size.h"
#include "train/cpu/wavefront.h"
#include "train/mpi/team.h"
#include "train/workspace.h"

/* The user blocks fall into groups of neighbours, which the processes own in turn. */
typedef struct {
    uint32_t groups;
    uint32_t stretch_rows; /* after which the leader may stop or save */
} ownership;

typedef struct {
    cofi_team *team;
    pass_room room;
    ownership ownership;
    stripe_size size;
    folder *scratch;
    factors factors; /* in which the user blocks of others take no space, and may not be used */
    wavefront *wavefront;
    int *holders; /* of each item block */
    void *bin;    /* for a block that arrives when it cannot be kept */

    pass_sums *sums;    /* for each row of the last stretch; zeros for the rows of others */
    cofi_error failure; /* the first, after which the share does no more work */
} share;

static inline uint32_t group_of(const share *share, uint32_t user_block)
{
    return (uint32_t)((uint64_t)user_block * share->ownership.groups /
                      share->factors.shape.store->grid.blocks[USERS]);
}

static inline int owner_of(const share *share, uint32_t user_block)
{
    return (int)(group_of(share, user_block) % (uint32_t)share->team->processes);
}

static inline size_t holders_bytes(const share *share)
{
    return share->factors.shape.store->grid.blocks[ITEMS] * sizeof *share->holders;
}

/* The leader decides this for everyone, from its own allowance. */
ownership ownership_for(workspace_request request, allowance granted);

/* The pager also gets `guests` blocks, after those of the shape, that fit any user block. */
share *share_open(workspace_request request, allowance granted, ownership ownership, size_t guests,
                  cofi_error *error);
void share_close(share *share);

#endif
