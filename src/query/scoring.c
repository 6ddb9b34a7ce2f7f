#include "query/scoring.h"

#include "base/arithmetic.h"
#include "base/pipeline.h"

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
    scoring->window = WINDOW_BLOCKS;
    while (scoring->window > 1 &&
           capacity < shape_capacity(shape, threads * scoring->window, threads))
        scoring->window /= 2;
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
} slicing;

static bool score_slice(void *context, turn *turn, cofi_error *error)
{
    const slicing *slicing = context;
    const pair_batch *batch = slicing->batch;
    size_t start = turn->number * SLICE_PAIRS;
    return score_pairs(slicing->scorer, batch->on_grid + start,
                       smaller(SLICE_PAIRS, batch->count - start), batch->scores + start, error);
}

bool score_batch(const scorer *scorer, const pair_batch *batch, int threads, cofi_error *error)
{
    return pipeline_run((pipeline){NULL, score_slice, NULL, &(slicing){scorer, batch}},
                        divide_up(batch->count, SLICE_PAIRS), threads, error);
}
