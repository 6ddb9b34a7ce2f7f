#include "train/mpi/share.h"

#include "base/arithmetic.h"
#include "train/mpi/executor.h"

/* The time that processes wait for their first item blocks is held to one part in this many. */
enum { WAIT_DIVISOR = 8 };

size_t mpi_relay_memory(factor_shape shape)
{
    return 2 * shape_block_cost(shape, ITEMS);
}

static pass_room room_for(workspace_request request, allowance granted, size_t user_blocks)
{
    pass_room room = pass_room_for(request.shape, user_blocks, granted);
    room.capacity += mpi_relay_memory(request.shape);
    return room;
}

static stripe_size size_for(factor_shape shape, size_t owned, pass_room room)
{
    return stripe_size_for(shape, owned, 1, room.capacity - mpi_relay_memory(shape), room.threads);
}

/*
 * X travels once for each group, so there are as few as will do: each has to fit in memory, and
 * each process needs enough of them to outweigh its wait for the first columns.
 */
ownership ownership_for(workspace_request request, allowance granted)
{
    grid grid = request.shape.store->grid;
    uint64_t processes = (uint64_t)request.team->processes, rows = grid.blocks[USERS];
    uint64_t owned = divide_up(rows, processes);
    uint64_t for_waits = larger(
        divide_up(WAIT_DIVISOR * (processes - 1) * (uint64_t)granted.threads, grid.blocks[ITEMS]),
        1);
    stripe_size size = size_for(request.shape, owned, room_for(request, granted, owned));
    uint64_t each = larger(for_waits, divide_up(owned, size.max_rows));
    return (ownership){(uint32_t)smaller(processes * each, rows),
                       (uint32_t)divide_up(rows * for_waits, each)};
}

static size_t count_owned(const share *share)
{
    size_t owned = 0;
    for (uint32_t block = 0; block < share->factors.shape.store->grid.blocks[USERS]; block++)
        owned += owner_of(share, block) == share->team->process;
    return owned;
}

static pager *create_pager(const share *share, size_t guests, cofi_error *error)
{
    factor_shape shape = share->factors.shape;
    size_t blocks = shape_blocks(shape);
    size_t *sizes = allocate(blocks + guests, sizeof *sizes, error);
    if (!sizes)
        return NULL;
    for (size_t i = 0; i < blocks; i++) {
        block_id id = shape_block(shape, i);
        if (id.side == ITEMS || owner_of(share, id.block) == share->team->process)
            sizes[i] = shape_slot_bytes(shape, id.side);
    }
    for (size_t i = 0; i < guests; i++)
        sizes[blocks + i] = shape_slot_bytes(shape, USERS);
    pager *pager =
        pager_create(share->scratch, sizes, blocks + guests, share->room.capacity, error);
    free(sizes);
    return pager;
}

/* The scratch is not in the model's folder, where every change to it would cross the network. */
share *share_open(workspace_request request, allowance granted, ownership ownership, size_t guests,
                  cofi_error *error)
{
    factor_shape shape = request.shape;
    share *share = allocate(1, sizeof *share, error);
    if (!share)
        return NULL;
    share->team = request.team;
    share->ownership = ownership;
    share->factors.shape = shape;
    size_t owned = count_owned(share);
    share->room = room_for(request, granted, owned + guests / shape.planes);
    share->size = size_for(shape, owned, share->room);
    if ((share->holders = allocate(1, holders_bytes(share), error)) &&
        (share->sums = allocate(shape.store->grid.blocks[USERS], sizeof(pass_sums), error)) &&
        (share->bin = allocate_pages(shape_slot_bytes(shape, ITEMS), error)) &&
        (share->scratch = folder_temporary(error)) &&
        (share->factors.pager = create_pager(share, guests, error)) &&
        (share->wavefront = wavefront_open(&share->factors, kernels_get(request.settings->kernel),
                                           granted.threads, share->room.spare, error)))
        return share;
    share_close(share);
    return NULL;
}

void share_close(share *share)
{
    if (!share)
        return;
    wavefront_close(share->wavefront);
    pager_close(share->factors.pager);
    folder_close(share->scratch);
    free_pages(share->bin, shape_slot_bytes(share->factors.shape, ITEMS));
    free(share->sums);
    free(share->holders);
    free(share);
}
