/* cofi_predict and cofi_evaluate: two uses of the same scored batches. */
#include "base/arithmetic.h"
#include "base/pipeline.h"
#include "model/model.h"
#include "query/pairs.h"
#include "query/score.h"

#include <math.h>

typedef struct {
    scorer scorer;
    int threads;
    const pair_batch *batch;
    pair_request request;
} scoring;

static bool score_slice(void *context, turn *turn, cofi_error *error)
{
    const scoring *scoring = context;
    const pair_batch *batch = scoring->batch;
    size_t start = turn->number * SLICE_PAIRS;
    return score_pairs(&scoring->scorer, batch->on_grid + start,
                       smaller(SLICE_PAIRS, batch->count - start), batch->scores + start, error);
}

static bool score_batch(void *context, const pair_batch *batch, cofi_error *error)
{
    scoring *scoring = context;
    scoring->batch = batch;
    return pipeline_run((pipeline){NULL, score_slice, NULL, scoring},
                        divide_up(batch->count, SLICE_PAIRS), scoring->threads, error) &&
           scoring->request.visit(scoring->request.context, batch, error);
}

/* Like pairs_read, with the scores filled in. */
static bool read_and_score(const cofi_model *model, pair_request request,
                           const cofi_runtime *runtime, cofi_error *error)
{
    const store *store = model->store;
    factor_shape shape = model_shape(model);
    size_t pair_of_blocks = shape_capacity(shape, 1, 1);
    job job;
    allowance granted;
    if (!job_begin(&job, runtime, error) ||
        !job_plan(&job, store_memory(store) + pairs_shared_memory(store),
                  pairs_thread_memory() + pair_of_blocks, &granted, error))
        return false;

    size_t more_blocks = smaller(granted.spare / 2, shape_capacity(shape, SIZE_MAX, SIZE_MAX));
    granted.spare -= more_blocks;
    factors *factors = factors_open(shape, model->factors,
                                    (size_t)granted.threads * pair_of_blocks + more_blocks, error);
    if (!factors)
        return false;
    scoring scoring = {scorer_for(factors, &model->settings), granted.threads, NULL, request};
    request.visit = score_batch;
    request.context = &scoring;
    bool ok = pairs_read(store, request, &job, granted, error);
    factors_close(factors);
    return ok;
}

typedef struct {
    cofi_prediction_sink *sink;
    void *context;
} delivery;

static bool deliver(void *context, const pair_batch *batch, cofi_error *error)
{
    const delivery *delivery = context;
    cofi_prediction predictions[256];
    for (size_t start = 0; start < batch->count; start += COUNT_OF(predictions)) {
        size_t count = smaller(COUNT_OF(predictions), batch->count - start);
        for (size_t i = 0; i < count; i++) {
            entry pair = batch->as_read[start + i];
            size_t at = batch->position[start + i];
            predictions[i] = (cofi_prediction){reader_id(batch->reader, USERS, pair.of[USERS]),
                                               reader_id(batch->reader, ITEMS, pair.of[ITEMS]),
                                               batch->scores[at], is_unseen(batch->on_grid[at])};
        }
        if (!delivery->sink(delivery->context, predictions, count))
            return fail(error, COFI_CANCELLED, "stopped while predicting");
    }
    return true;
}

cofi_status cofi_predict(const cofi_model *model, const cofi_input *pairs,
                         const cofi_runtime *runtime, cofi_prediction_sink *sink, void *context,
                         cofi_error *error)
{
    pair_request request = {pairs, READ_PAIRS, deliver, &(delivery){sink, context}};
    return status_of(read_and_score(model, request, runtime, error), error);
}

/* In input order, so that the sums do not depend on where batches end. */
static bool add_errors(void *context, const pair_batch *batch, cofi_error *error)
{
    (void)error;
    cofi_metrics *sums = context;
    for (size_t i = 0; i < batch->count; i++) {
        double residual = (double)batch->scores[batch->position[i]] - batch->as_read[i].rating;
        sums->rmse += residual * residual;
        sums->mae += fabs(residual);
        sums->unseen += is_unseen(batch->on_grid[i]);
    }
    sums->ratings += batch->count;
    return true;
}

cofi_status cofi_evaluate(const cofi_model *model, const cofi_input *test,
                          const cofi_runtime *runtime, cofi_metrics *metrics, cofi_error *error)
{
    cofi_metrics sums = {0};
    if (!read_and_score(model, (pair_request){test, READ_RATINGS, add_errors, &sums}, runtime,
                        error))
        return error->status;
    *metrics = (cofi_metrics){sums.ratings, sums.unseen, sqrt(sums.rmse / (double)sums.ratings),
                              sums.mae / (double)sums.ratings};
    return COFI_OK;
}
