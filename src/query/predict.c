#include "base/arithmetic.h"
#include "query/scoring.h"

typedef struct {
    scoring scoring;
    scorer scorer;
    cofi_prediction_sink *sink;
    void *context;
} predicting;

static bool deliver(void *context, const pair_batch *batch, cofi_error *error)
{
    const predicting *call = context;
    cofi_prediction predictions[256];
    if (!score_batch(&call->scorer, batch, call->scoring.granted.threads, error))
        return false;
    for (size_t start = 0; start < batch->count; start += COUNT_OF(predictions)) {
        size_t count = smaller(COUNT_OF(predictions), batch->count - start);
        for (size_t i = 0; i < count; i++) {
            entry pair = batch->as_read[start + i];
            size_t at = batch->position[start + i];
            predictions[i] = (cofi_prediction){reader_id(batch->reader, USERS, pair.of[USERS]),
                                               reader_id(batch->reader, ITEMS, pair.of[ITEMS]),
                                               batch->scores[at], is_unseen(batch->on_grid[at])};
        }
        if (!call->sink(call->context, predictions, count))
            return fail(error, COFI_CANCELLED, "stopped while predicting");
    }
    return true;
}

cofi_status cofi_predict(const cofi_model *model, const cofi_input *pairs,
                         const cofi_runtime *runtime, cofi_prediction_sink *sink, void *context,
                         cofi_error *error)
{
    predicting call = {.sink = sink, .context = context};
    job job;
    if (!job_begin(&job, runtime, error) || !scoring_open(&call.scoring, model, &job, 0, 0, error))
        return error->status;
    call.scorer = scorer_for(call.scoring.factors, &model->settings);
    pair_request request = {pairs, READ_PAIRS, deliver, &call, call.scoring.window};
    bool ok = pairs_read(model->store, request, &job, call.scoring.granted, error);
    scoring_close(&call.scoring);
    return status_of(ok, error);
}
