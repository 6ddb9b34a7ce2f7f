/* An epoch is one sweep of the chain: the users, and then the items. */
#include "base/random.h"
#include "model/settings.h"
#include "train/bayes/chain.h"
#include "train/training.h"

enum {
    BURN_IN = 3,
    GIVEN_SAMPLES = 12, /* what a model that the run starts from counts for */
};

/* Of the ratings' variance. */
static const double first_noise = 0.5, least_noise = 1e-3;

size_t bayes_state_bytes(int rank)
{
    return (GRAM_SQUARES + 4) * square_bytes(rank);
}

/* The chain is not kept once a run has finished, so an extension begins another. */
static bool begin_chain(training *training, const chain *chain, cofi_error *error)
{
    run_state *state = &training->state;
    state->has_planes = true;
    state->chain_from = state->epoch;
    state->noise = first_noise * chain->scale * chain->scale;
    if (state->samples == 0 && checkpoint_exists(&training->run->origin))
        state->samples = GIVEN_SAMPLES;
    return chain_start(chain, error);
}

/* Sample t has a weight of t. During the burn-in, a run that has no model yet takes the latest. */
static bool take_sample(run_state *state, const chain *chain, cofi_error *error)
{
    if (state->epoch - state->chain_from < BURN_IN)
        return state->samples > 0 || chain_average(chain, 1, error);
    return chain_average(chain, 2.0 / (++state->samples + 1), error);
}

bool bayes_advance(training *training, cofi_epoch *epoch, cofi_error *error)
{
    const cofi_settings *settings = &training->run->settings;
    const cofi_store_info *ratings = &training->store->record.info;
    const workspace *workspace = &training->workspace;
    run_state *state = &training->state;
    side side = state->position == 0 ? USERS : ITEMS;
    chain chain = {{workspace->factors, kernels_for(settings->kernel), workspace->threads},
                   workspace->sweep,
                   settings,
                   ratings,
                   settings_scale(settings, ratings),
                   random_at(random_at(~(uint64_t)settings->seed, side), (uint64_t)state->epoch)};
    double squared_error = 0, variance = chain.scale * chain.scale;
    if ((!state->has_planes && !begin_chain(training, &chain, error)) ||
        !chain_learn_prior(&chain, side, error) ||
        !chain_draw(&chain, side, state->noise, &squared_error, error))
        return false;
    if (side == USERS) {
        state->position = ratings->user_blocks;
        return take_sample(state, &chain, error);
    }
    if (!isfinite(squared_error))
        return fail(error, COFI_DIVERGED, "the error is not finite");
    epoch->train_rmse = sqrt(squared_error / (double)ratings->ratings);
    state->noise =
        fmax((squared_error + variance) / (double)(ratings->ratings + 1), least_noise * variance);
    state->position = 0;
    return ++state->epoch < settings->epochs || chain_balance(&chain, error);
}
