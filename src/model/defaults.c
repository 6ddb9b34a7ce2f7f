/* What each setting is when it is not given. */
#include "model/settings.h"

#include "kernels/kernels.h"

#include <math.h>

double settings_scale(const cofi_settings *settings, const cofi_store_info *ratings)
{
    double scale =
        hypot(ratings->deviation, settings->model == COFI_MODEL_PLAIN ? ratings->mean : 0);
    return scale > 1e-30 ? scale : 1;
}

static void default_to(double *setting, double value)
{
    if (isnan(*setting))
        *setting = value;
}

void settings_default_penalties(cofi_settings *settings, double lambda, double lambda_per_rating,
                                double lambda_bias)
{
    bool one_given = !isnan(settings->lambda) || !isnan(settings->lambda_per_rating);
    default_to(&settings->lambda, one_given ? 0 : lambda);
    default_to(&settings->lambda_per_rating, one_given ? 0 : lambda_per_rating);
    default_to(&settings->lambda_bias, settings_learn_biases(settings) ? lambda_bias : 0);
}

/* Against a frozen side, one least-squares fit is exact. */
static cofi_solver usual_solver(const cofi_settings *settings)
{
    bool steps = !isnan(settings->learning_rate) || settings->schedule != COFI_SCHEDULE_LINEAR;
    return settings->freeze != COFI_FREEZE_NONE && !steps ? COFI_SOLVER_ALS : COFI_SOLVER_SGD;
}

void settings_fill_choices(cofi_settings *settings)
{
    if (settings->solver == COFI_SOLVER_USUAL)
        settings->solver = usual_solver(settings);
    if (settings->model == COFI_MODEL_USUAL)
        settings->model = COFI_MODEL_BIASED;
    if (settings->rank == 0)
        settings->rank = 32;
    if (settings->epochs == 0)
        settings->epochs = solver_is(settings, CONVERGING) ? 500 : 20;
    if (settings->kernel == COFI_KERNEL_BEST)
        settings->kernel = kernels_best();
}

void settings_fill_defaults(cofi_settings *settings, const cofi_store_info *ratings)
{
    /* Ratings s times as large give the same run, with factors sqrt(s) times as large. */
    double scale = settings_scale(settings, ratings);
    double spread = ratings->deviation > 1e-30 ? ratings->deviation : scale;
    if (settings->model == COFI_MODEL_PLAIN)
        settings_default_penalties(settings, 0, 0.1 * spread, 0);
    else
        settings_default_penalties(settings, 8 * spread, 0.03 * spread, 3);
    default_to(&settings->init_std, 0.03 * sqrt(scale));

    double rate = settings->schedule == COFI_SCHEDULE_LINEAR ? 0.15 : 0.02;
    default_to(&settings->learning_rate, solver_is(settings, STOCHASTIC) ? rate / scale : 0);
    default_to(&settings->tolerance, solver_is(settings, CONVERGING) ? 1e-6 : 0);
}
