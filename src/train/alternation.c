#include "train/alternation.h"

#include "base/arithmetic.h"
#include "model/settings.h"
#include "store/listing.h"

/* A stretch is about this many multiplications for each thread. */
static const uint64_t stretch_work = (uint64_t)1 << 35;

enum { LEAST_RATINGS_PER_OTHER = 128 };

static block_id next_block(const training *training)
{
    factor_shape shape = training->workspace.factors->shape;
    bool skips_users = training->state.position == 0 && is_frozen(&training->run->settings, USERS);
    return skips_users ? (block_id){ITEMS} : shape_block(shape, training->state.position);
}

side alternation_side(const training *training)
{
    return next_block(training).side;
}

static uint64_t blocks_in_a_stretch(const training *training, side side)
{
    const store *store = training->store;
    uint64_t stride = stride_for(training->run->settings.rank);
    uint64_t ratings = divide_up(store->record.info.ratings, store->grid.blocks[side]);
    uint64_t work = (ratings + store->most_rows[side] * stride) * stride * stride;
    /* ials sums up the whole of the other side for each stretch, which must not outweigh it. */
    uint64_t others = store_members(store, other_side(side));
    return larger(divide_up(stretch_work * (uint64_t)training->workspace.threads, work),
                  divide_up(LEAST_RATINGS_PER_OTHER * others, ratings));
}

bool alternation_advance(training *training, const row_task *task, cofi_error *error)
{
    run_state *state = &training->state;
    block_id id = next_block(training);
    uint32_t blocks = training->store->grid.blocks[id.side];
    if (id.block == 0)
        state->squared_error = 0;
    uint32_t end = (uint32_t)smaller(id.block + blocks_in_a_stretch(training, id.side), blocks);
    if (!sweep_blocks(training->workspace.sweep, task, id.side, id.block, end,
                      &state->squared_error, error))
        return false;

    id.block = end;
    state->position = shape_number(training->workspace.factors->shape, id);
    if (id.block == blocks && (id.side == ITEMS || is_frozen(&training->run->settings, ITEMS))) {
        state->position = 0;
        state->epoch++;
    }
    return true;
}
