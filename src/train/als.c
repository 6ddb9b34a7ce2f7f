/* Alternating least squares: the best Theta for this X, and then the best X for that Theta. */
#include "model/settings.h"
#include "sweep/least_squares.h"
#include "train/alternation.h"
#include "train/objective.h"

#include <math.h>

bool als_advance(training *training, cofi_epoch *epoch, cofi_error *error)
{
    const cofi_settings *settings = &training->run->settings;
    const cofi_store_info *ratings = &training->store->record.info;
    run_state *state = &training->state;
    least_squares fit = least_squares_for(settings, ratings);
    row_task task = least_squares_task(&fit);
    double penalty;
    if (!alternation_advance(training, &task, error))
        return false;
    if (state->position > 0)
        return true;
    if (!objective_penalty(&training->workspace, settings, &penalty, error))
        return false;

    double squared_error = fmax(state->squared_error, 0), before = state->cost;
    state->cost = epoch->cost = squared_error / 2 + penalty;
    epoch->train_rmse = sqrt(squared_error / (double)ratings->ratings);
    /* Against a frozen side, the first fit is the last. */
    state->converged = settings->freeze != COFI_FREEZE_NONE ||
                       (state->epoch > 1 && settings_have_converged(settings, before, state->cost));
    return isfinite(state->cost) || fail(error, COFI_DIVERGED, "the cost is not finite");
}
