/* Alternating least squares: the best Theta for this X, and then the best X for that Theta. */
#include "model/settings.h"
#include "sweep/implicit_fit.h"
#include "sweep/least_squares.h"
#include "train/alternation.h"
#include "train/objective.h"

#include <math.h>

/* Above this rank, steps of conjugate gradient cost less than the normal equations. */
enum { MOST_EXACT_RANK = 32 };

static bool end_epoch(training *training, cofi_epoch *epoch, cofi_error *error)
{
    const cofi_settings *settings = &training->run->settings;
    run_state *state = &training->state;
    double penalty, squared_error = fmax(state->squared_error, 0), before = state->cost;
    if (!objective_penalty(&training->workspace, settings, &penalty, error))
        return false;
    state->cost = epoch->cost = squared_error / 2 + penalty;
    if (settings->solver == COFI_SOLVER_ALS) {
        epoch->train_rmse = sqrt(squared_error / (double)training->store->record.info.ratings);
        training_judge_cost(training, before);
        /* Against a frozen side, the first fit is the last. */
        state->converged |= settings->freeze != COFI_FREEZE_NONE;
    }
    return isfinite(state->cost) || fail(error, COFI_DIVERGED, "the cost is not finite");
}

static bool advance(training *training, row_task task, cofi_epoch *epoch, cofi_error *error)
{
    return alternation_advance(training, &task, error) &&
           (training->state.position > 0 || end_epoch(training, epoch, error));
}

bool als_advance(training *training, cofi_epoch *epoch, cofi_error *error)
{
    const cofi_settings *settings = &training->run->settings;
    least_squares fit = least_squares_for(settings, &training->store->record.info);
    row_problem problem = least_squares_problem(&fit);
    /* Against a frozen side there is one fit, which has to be exact. */
    bool steps = settings->rank > MOST_EXACT_RANK && settings->freeze == COFI_FREEZE_NONE;
    return advance(training, steps ? stepping_task(&problem) : least_squares_task(&fit), epoch,
                   error);
}

bool ials_advance(training *training, cofi_epoch *epoch, cofi_error *error)
{
    const cofi_settings *settings = &training->run->settings;
    implicit_fit fit;
    bool ok = implicit_fit_open(&fit, training->workspace.factors, alternation_side(training),
                                settings, training->workspace.threads, error);
    row_problem problem = implicit_problem(&fit);
    ok = ok && advance(training,
                       settings->rank > MOST_EXACT_RANK ? stepping_task(&problem)
                                                        : implicit_exact_task(&fit),
                       epoch, error);
    implicit_fit_close(&fit);
    return ok;
}
