#include "train/training.h"

#include "base/arithmetic.h"
#include "model/settings.h"
#include "train/adaptation.h"

#include <math.h>

static const double final_rate = 0.05;    /* of the rate that a decay starts from */
static const double extension_rate = 0.3; /* what the decay of an extension starts from */
static const double bias_rate = 0.3;      /* of a factor's, on standardised ratings */

/* A few ratings give few steps in an epoch, and more epochs cost nothing. */
enum { LEAST_STEPS = 4000, MOST_USUAL_EPOCHS = 200 };

void sgd_plan(run_record *run, const cofi_train_options *options, const cofi_model *from)
{
    cofi_settings *settings = &run->settings;
    if (settings->solver == COFI_SOLVER_SGD && options->settings.epochs == 0)
        settings->epochs = (int)clamp(LEAST_STEPS / run->store.info.ratings,
                                      (uint64_t)settings->epochs, MOST_USUAL_EPOCHS);
    adaptation_plan(run, options, from);
}

static double decay(const training *training)
{
    const run_state *state = &training->state;
    int steps = state->decay_to - state->decay_from - 1;
    double along = steps > 0 ? (double)(state->epoch - state->decay_from) / steps : 0.5;
    /* A short run cannot spare its last epoch for steps that small. */
    double last = training->run->adapts ? fmax(final_rate, 0.5 / (steps + 1)) : final_rate;
    return (state->decay_from > 0 ? extension_rate : 1) * (1 - along * (1 - last));
}

static pass descent_for(const training *training, double scale)
{
    const cofi_settings *settings = &training->run->settings;
    bool linear = settings->schedule == COFI_SCHEDULE_LINEAR;
    double rate =
        ldexp(settings->learning_rate, -training->state.halvings) * (linear ? decay(training) : 1);
    double relief = adaptation_relief(training);
    double for_biases = !settings_learn_biases(settings) ? 0 : linear ? bias_rate : 1;
    return (pass){.kind = settings->solver == COFI_SOLVER_BPR ? PASS_PAIRS
                          : settings->loss != COFI_LOSS_SQUARED || settings->nonnegative
                              ? PASS_SHAPED
                              : PASS_DESCENT,
                  .loss = (pass_loss)settings->loss,
                  .dislike = training->store->record.info.min < 0 ? -1 : 0,
                  .least_factor = settings->nonnegative ? 0 : -INFINITY,
                  .mean = settings_mean(settings, &training->store->record.info),
                  .unit = (float)(1 / scale),
                  .rate = (float)rate,
                  .bias_rate = (float)(rate * scale * for_biases),
                  .lambda = (float)(relief * settings->lambda),
                  .lambda_per_rating = (float)(relief * settings->lambda_per_rating),
                  .lambda_bias = (float)settings->lambda_bias};
}

/* On the mean squared error, over the scale's square. Given parameters may start anywhere. */
static double error_limit(const run_record *run, double scale)
{
    double spread = run->settings.init_std * run->settings.init_std / scale;
    return checkpoint_exists(&run->origin) ? 1e6 : 4 * (1 + run->settings.rank * spread * spread);
}

bool sgd_advance(training *training, cofi_epoch *epoch, cofi_error *error)
{
    const cofi_settings *settings = &training->run->settings;
    const cofi_store_info *ratings = &training->store->record.info;
    run_state *state = &training->state;
    if (state->epoch >= state->decay_to) {
        state->decay_from = state->epoch;
        state->decay_to = settings->epochs;
    }
    if (!adaptation_apply(training, error))
        return false;
    double scale = settings_scale(settings, ratings);
    pass descent = descent_for(training, scale);
    pass_sums sums = {{[SUM_RR] = state->squared_error}};
    executor *executor = training->workspace.executor;
    schedule schedule = schedule_for(training->store->grid, settings->seed, state->epoch);
    /* A checkpoint of format version 1 may be part of the way through a row, which starts again. */
    uint32_t row = (uint32_t)(state->position / schedule.grid.blocks[ITEMS]);
    if (!executor->run(executor, &descent, &schedule, &row, &sums, error))
        return false;
    state->position = (uint64_t)row * schedule.grid.blocks[ITEMS];
    state->squared_error = sums.of[SUM_RR];

    /* The sum only grows, so looking early gives the verdict that the epoch's end would. */
    double so_far = state->squared_error / (double)ratings->ratings;
    if (!(so_far <= error_limit(training->run, scale)))
        return fail(error, COFI_DIVERGED, "the error grows");
    if (state->position < grid_tiles(schedule.grid))
        return true;
    epoch->train_rmse = settings->solver == COFI_SOLVER_BPR ? NAN : scale * sqrt(so_far);
    state->epoch++;
    state->position = 0;
    state->squared_error = 0;
    return adaptation_learn(training, so_far, error);
}
