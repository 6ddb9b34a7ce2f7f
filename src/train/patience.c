#include "train/patience.h"

#include <math.h>

typedef struct {
    plane from, to;
} copying;

static bool copy_block(const void *context, block_id id, const factor_block blocks[MOST_PLANES],
                       double *sums, cofi_error *error)
{
    (void)id, (void)sums, (void)error;
    const copying *copying = context;
    memcpy(blocks[copying->to].rows, blocks[copying->from].rows,
           block_bytes(blocks[copying->from]));
    return true;
}

static bool copy_plane(const workspace *workspace, plane from, plane to, cofi_error *error)
{
    block_pass pass = {copy_block, &(copying){from, to}, {PLANE(from), .replaces = PLANE(to)}};
    return workspace_each_block(workspace, pass, NULL, error);
}

static plane best_plane(const training *training)
{
    return (plane)(training->workspace.factors->shape.planes - 1);
}

bool patience_keep(training *training, cofi_error *error)
{
    return copy_plane(&training->workspace, PARAMETERS, best_plane(training), error);
}

bool patience_judge(training *training, double figure, cofi_error *error)
{
    const cofi_settings *settings = &training->run->settings;
    run_state *state = &training->state;
    double loss = metric_as_loss(settings, figure);
    if (!isfinite(loss))
        return fail(error, COFI_DIVERGED, "the validation figure is not finite");
    if (state->best_epoch == 0 || loss < state->best_loss) {
        state->best_epoch = state->epoch;
        state->best_loss = loss;
        return patience_keep(training, error);
    }
    state->converged |= state->epoch - state->best_epoch >= settings->patience;
    if (!state_is_final(state, settings))
        return true;
    job_notice(&training->job, "keeping epoch %d, whose validation %s of %.5g is the best",
               state->best_epoch, metric_name(settings), fabs(state->best_loss));
    return copy_plane(&training->workspace, best_plane(training), PARAMETERS, error);
}
