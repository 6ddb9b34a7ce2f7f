#include "query/scoring.h"

#include "base/arithmetic.h"
#include "base/pipeline.h"

/* A quarter of the room is left over, so that a passing item block evicts the one before it. */
size_t scoring_window(factor_shape shape, size_t capacity, int threads)
{
    size_t user = shape_block_cost(shape, USERS), item = shape_block_cost(shape, ITEMS);
    size_t all_items = shape.store->grid.blocks[ITEMS] * item;
    if (all_items + (size_t)threads * user <= capacity)
        return clamp((capacity - all_items) / user / (size_t)threads, 1, WINDOW_BLOCKS);
    return larger((capacity - smaller(capacity, (size_t)threads * item)) / 4 * 3 / user, 1);
}

bool scoring_open(scoring *scoring, const cofi_model *model, const job *job, size_t shared,
                  size_t per_thread, cofi_error *error)
{
    factor_shape shape = model_shape(model);
    size_t pair_of_blocks = shape_capacity(shape, 1, 1);
    allowance *granted = &scoring->granted;
    if (!job_plan(job, shared + store_memory(shape.store) + pairs_shared_memory(shape.store),
                  per_thread + pairs_thread_memory() + pair_of_blocks, granted, error))
        return false;
    size_t more_blocks = smaller(granted->spare / 2, shape_capacity(shape, SIZE_MAX, SIZE_MAX));
    granted->spare -= more_blocks;
    size_t threads = (size_t)granted->threads, capacity = threads * pair_of_blocks + more_blocks;
    scoring->window = scoring_window(shape, capacity, granted->threads);
    return (scoring->factors = factors_open(shape, model->factors, capacity, error));
}

void scoring_close(scoring *scoring)
{
    factors_close(scoring->factors);
    scoring->factors = NULL;
}

typedef struct {
    const scorer *scorer;
    const pair_batch *batch;
    size_t next;
    struct {
        size_t start, end;
    } slices[COFI_MAX_THREADS];
} slicing;

/* A slice ends with its item block, which keeps the threads within one window. */
static bool take_slice(void *context, turn *turn, cofi_error *error)
{
    (void)error;
    slicing *slicing = context;
    const entry *pairs = slicing->batch->on_grid;
    size_t start = slicing->next, end = start,
           limit = smaller(start + SLICE_PAIRS, slicing->batch->count);
    while (end < limit && block_of(pairs[end].of[ITEMS]) == block_of(pairs[start].of[ITEMS]))
        end++;
    slicing->slices[turn->lane].start = start;
    slicing->slices[turn->lane].end = slicing->next = end;
    turn->empty = start == end;
    return true;
}

static bool score_slice(void *context, turn *turn, cofi_error *error)
{
    const slicing *slicing = context;
    const pair_batch *batch = slicing->batch;
    size_t start = slicing->slices[turn->lane].start, end = slicing->slices[turn->lane].end;
    return score_pairs(slicing->scorer, batch->on_grid + start, end - start, batch->scores + start,
                       error);
}

bool score_batch(const scorer *scorer, const pair_batch *batch, int threads, cofi_error *error)
{
    bool is_worth_threads = batch->count > SLICE_PAIRS || pager_evicts(scorer->factors->pager);
    return pipeline_run((pipeline){take_slice, score_slice, NULL, &(slicing){scorer, batch}},
                        UNTIL_EMPTY, is_worth_threads ? threads : 1, error);
}
