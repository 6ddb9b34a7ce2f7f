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

/* Draws one side. `sweep` tells this from every other draw of the run. */
static bool draw_side(chain *chain, side side, uint64_t sweep, run_state *state, double *rmse,
                      cofi_error *error)
{
    double squared_error = 0, variance = chain->scale * chain->scale,
           count = (double)chain->ratings->ratings;
    chain->key = random_at(random_at(~(uint64_t)chain->settings->seed, side), sweep);
    if (!chain_learn_prior(chain, side, error) ||
        !chain_draw(chain, side, state->noise, &squared_error, error))
        return false;
    if (side == ITEMS) {
        *rmse = sqrt(squared_error / count);
        state->noise = fmax((squared_error + variance) / (count + 1), least_noise * variance);
    }
    return isfinite(squared_error) || fail(error, COFI_DIVERGED, "the error is not finite");
}

/*
 * A finished run keeps no chain, so an extension begins another. Where there is already a model,
 * the burn-in comes before the first epoch, so that every epoch counts.
 */
static bool begin_chain(training *training, chain *chain, cofi_error *error)
{
    run_state *state = &training->state;
    state->has_planes = true;
    state->noise = first_noise * chain->scale * chain->scale;
    if (state->samples == 0 && checkpoint_exists(&training->run->origin))
        state->samples = GIVEN_SAMPLES;
    bool ok = chain_start(chain, error), has_model = state->samples > 0 || state->epoch > 0;
    for (uint64_t half = 0; ok && has_model && half < (uint64_t)SIDES * BURN_IN; half++)
        ok = draw_side(chain, half % 2 ? ITEMS : USERS, ~half, state, &(double){0}, error);
    return ok;
}

/* Sample t has a weight of t. During the burn-in, the model is the latest. */
static bool take_sample(run_state *state, const chain *chain, cofi_error *error)
{
    bool counts = state->samples > 0 || state->epoch >= BURN_IN;
    return chain_average(chain, counts ? 2.0 / (++state->samples + 1) : 1, error);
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
                   random_at((uint64_t)settings->seed, (uint64_t)state->epoch)};
    if ((!state->has_planes && !begin_chain(training, &chain, error)) ||
        !draw_side(&chain, side, (uint64_t)state->epoch, state, &epoch->train_rmse, error))
        return false;
    if (side == USERS) {
        state->position = ratings->user_blocks;
        return take_sample(state, &chain, error);
    }
    state->position = 0;
    return ++state->epoch < settings->epochs ||
           (chain_centre(&chain, ITEMS, error) && chain_centre(&chain, USERS, error) &&
            chain_balance(&chain, error));
}
