#include "train/mpi/share.h"

#include "base/arithmetic.h"
#include "train/mpi/relay.h"

static size_t largest_block(factor_shape shape, side side)
{
    size_t largest = 0;
    for (uint32_t block = 0; block < shape.store->grid.blocks[side]; block++)
        largest = larger(largest, shape_block_bytes(shape, (block_id){side, block}));
    return largest;
}

static pager *create_pager(const share *share, size_t guests, cofi_error *error)
{
    factor_shape shape = share->factors.shape;
    size_t blocks = shape_blocks(shape), guest_bytes = largest_block(shape, USERS);
    size_t *sizes = allocate(blocks + guests, sizeof *sizes, error);
    if (!sizes)
        return NULL;
    for (size_t i = 0; i < blocks; i++) {
        block_id id = shape_block(shape, i);
        if (id.side == ITEMS || owner_of(share->team, id.block) == share->team->process)
            sizes[i] = shape_block_bytes(shape, id);
    }
    for (size_t i = 0; i < guests; i++)
        sizes[blocks + i] = guest_bytes;
    pager *pager =
        pager_create(share->scratch, sizes, blocks + guests, share->room.capacity, error);
    free(sizes);
    return pager;
}

/* The scratch is not in the model's folder, where every change to it would cross the network. */
share *share_open(workspace_request request, allowance granted, size_t guests, cofi_error *error)
{
    factor_shape shape = request.shape;
    share *share = allocate(1, sizeof *share, error);
    if (!share)
        return NULL;
    size_t owned = divide_up(shape.store->grid.blocks[USERS], (uint64_t)request.team->processes);
    share->team = request.team;
    share->room = pass_room_for(shape, owned + guests / shape.planes, granted);
    share->factors.shape = shape;
    if ((share->holders = allocate(1, holders_bytes(share), error)) &&
        (share->bin = allocate_pages(largest_block(shape, ITEMS), error)) &&
        (share->scratch = folder_temporary(error)) &&
        (share->factors.pager = create_pager(share, guests, error)) &&
        (share->runner = runner_open(&share->factors, kernels_get(request.settings->kernel),
                                     granted.threads, share->room.spare, error)) &&
        (share->relay = relay_open(shape, error)))
        return share;
    share_close(share);
    return NULL;
}

void share_close(share *share)
{
    if (!share)
        return;
    relay_close(share->relay);
    runner_close(share->runner);
    pager_close(share->factors.pager);
    folder_close(share->scratch);
    free_pages(share->bin, largest_block(share->factors.shape, ITEMS));
    free(share->holders);
    free(share);
}
