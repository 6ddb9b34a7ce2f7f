#include "train/cuda/blocks.h"

#include "base/arithmetic.h"

typedef struct {
    size_t block; /* its number, if `filled` */
    bool filled, changed;
} slot;

typedef struct {
    slot *slot;       /* NULL while it is not on the card */
    uint64_t held_in; /* the last launch that used it */
} block_state;

struct card_blocks {
    const factors *factors;
    cudaStream_t stream;
    char *memory;
    slot *slots;
    size_t slot_count, held;
    uint64_t launch;
    block_state states[];
};

size_t card_slot_bytes(factor_shape shape)
{
    shape.planes = 1;
    return larger(shape_capacity(shape, 1, 0), shape_capacity(shape, 0, 1));
}

card_blocks *card_blocks_open(const factors *factors, size_t slots, cudaStream_t stream,
                              cofi_error *error)
{
    card_blocks *blocks =
        allocate(1, sizeof *blocks + shape_blocks(factors->shape) * sizeof(block_state), error);
    if (!blocks)
        return NULL;
    blocks->factors = factors;
    blocks->stream = stream;
    blocks->slot_count = slots;
    if ((blocks->slots = allocate(slots, sizeof(slot), error)) &&
        card_ok(cudaMalloc((void **)&blocks->memory, slots * card_slot_bytes(factors->shape)),
                error))
        return blocks;
    card_blocks_close(blocks);
    return NULL;
}

void card_blocks_close(card_blocks *blocks)
{
    if (!blocks)
        return;
    cudaFree(blocks->memory);
    free(blocks->slots);
    free(blocks);
}

void card_blocks_release(card_blocks *blocks)
{
    blocks->launch++;
    blocks->held = 0;
}

static block_state *state_of(card_blocks *blocks, block_id id)
{
    return &blocks->states[shape_number(blocks->factors->shape, id)];
}

bool card_blocks_hold(card_blocks *blocks, const block_id *ids, size_t count)
{
    size_t held = blocks->held;
    for (size_t i = 0; i < count; i++)
        held += state_of(blocks, ids[i])->held_in != blocks->launch;
    if (held > blocks->slot_count)
        return false;
    for (size_t i = 0; i < count; i++)
        state_of(blocks, ids[i])->held_in = blocks->launch;
    blocks->held = held;
    return true;
}

static char *memory_of(const card_blocks *blocks, const slot *slot)
{
    return blocks->memory +
           (size_t)(slot - blocks->slots) * card_slot_bytes(blocks->factors->shape);
}

/* It waits for the copy, because the pager may evict the host's block once it is released. */
static bool copy(const card_blocks *blocks, const slot *slot, bool to_card, cofi_error *error)
{
    const factors *factors = blocks->factors;
    block_id id = shape_block(factors->shape, slot->block);
    factor_block host;
    if (!factors_acquire(factors, id, to_card ? TO_READ : TO_WRITE, &host, error))
        return false;
    void *card = memory_of(blocks, slot);
    bool ok = card_ok(cudaMemcpyAsync(to_card ? card : host.rows, to_card ? host.rows : card,
                                      shape_block_bytes(factors->shape, id),
                                      to_card ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost,
                                      blocks->stream),
                      error) &&
              card_ok(cudaStreamSynchronize(blocks->stream), error);
    factors_release(factors, id);
    return ok;
}

static bool write_back(const card_blocks *blocks, slot *slot, cofi_error *error)
{
    bool ok = !slot->changed || copy(blocks, slot, false, error);
    slot->changed = false;
    return ok;
}

static void empty(card_blocks *blocks, slot *slot)
{
    if (slot->filled)
        blocks->states[slot->block].slot = NULL;
    slot->filled = false;
}

/* Never one of this launch: holding has left a slot for each of its blocks. */
static slot *longest_idle(const card_blocks *blocks)
{
    slot *idlest = blocks->slots;
    for (slot *next = idlest; idlest->filled && next < blocks->slots + blocks->slot_count; next++)
        if (!next->filled ||
            blocks->states[next->block].held_in < blocks->states[idlest->block].held_in)
            idlest = next;
    return idlest;
}

bool card_blocks_fetch(card_blocks *blocks, block_id id, bool will_change, card_block *where,
                       cofi_error *error)
{
    factor_shape shape = blocks->factors->shape;
    block_state *state = state_of(blocks, id);
    if (!state->slot) {
        slot *room = longest_idle(blocks);
        if (!write_back(blocks, room, error))
            return false;
        empty(blocks, room);
        *room = (slot){shape_number(shape, id), .filled = true};
        state->slot = room;
        if (!copy(blocks, room, true, error))
            return false;
    }
    state->slot->changed |= will_change;
    factor_block view = shape_view(shape, id, memory_of(blocks, state->slot));
    *where = (card_block){view.rows, view.terms};
    return true;
}

bool card_blocks_settle(card_blocks *blocks, plane_set changing, cofi_error *error)
{
    for (slot *slot = blocks->slots; slot < blocks->slots + blocks->slot_count; slot++) {
        if (!write_back(blocks, slot, error))
            return false;
        if (changing & PLANE(shape_block(blocks->factors->shape, slot->block).plane))
            empty(blocks, slot);
    }
    return true;
}
