/* What each setting is when it is not given. */
#include "model/settings.h"

#include "kernels/kernels.h"

#include <math.h>

double settings_scale(const cofi_settings *settings, const cofi_store_info *ratings)
{
    if (solver_is(settings, IMPLICIT) || settings->loss == COFI_LOSS_LOGISTIC)
        return 1;
    double scale =
        hypot(ratings->deviation, settings->model == COFI_MODEL_PLAIN ? ratings->mean : 0);
    return scale > 1e-30 ? scale : 1;
}

float settings_mean(const cofi_settings *settings, const cofi_store_info *ratings)
{
    if (settings->model == COFI_MODEL_PLAIN || solver_is(settings, IMPLICIT))
        return 0;
    if (settings->loss != COFI_LOSS_LOGISTIC)
        return (float)ratings->mean;
    double likes = fmin(fmax(as_chance(ratings, (float)ratings->mean), 1e-4), 1 - 1e-4);
    return (float)log(likes / (1 - likes));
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

/* The first that takes every option that was given. Against a frozen side, one fit is exact. */
static cofi_solver usual_solver(cofi_settings settings, const cofi_store_info *ratings)
{
    cofi_solver first = ratings->counts || settings.confidence > 0 ? COFI_SOLVER_IALS
                        : settings.freeze != COFI_FREEZE_NONE      ? COFI_SOLVER_ALS
                                                                   : COFI_SOLVER_SGD;
    cofi_error ignored;
    settings.solver = first;
    return settings_check(&settings, &ignored) || settings.confidence > 0 ? first : COFI_SOLVER_SGD;
}

static const int usual_epochs[] = {
    [COFI_SOLVER_SGD] = 20,  [COFI_SOLVER_GD] = 500,   [COFI_SOLVER_CG] = 500,
    [COFI_SOLVER_ALS] = 500, [COFI_SOLVER_BAYES] = 50, [COFI_SOLVER_IALS] = 12,
    [COFI_SOLVER_BPR] = 60};

static void fill_choices(cofi_settings *settings, const cofi_store_info *ratings)
{
    if (settings->solver == COFI_SOLVER_USUAL)
        settings->solver = usual_solver(*settings, ratings);
    if (settings->model == COFI_MODEL_USUAL)
        settings->model =
            settings->solver == COFI_SOLVER_IALS ? COFI_MODEL_PLAIN : COFI_MODEL_BIASED;
    if (settings->rank == 0)
        settings->rank = solver_is(settings, IMPLICIT) ? 64 : 32;
    if (settings->epochs == 0)
        settings->epochs = usual_epochs[settings->solver];
    if (settings->kernel == COFI_KERNEL_BEST)
        settings->kernel = kernels_best();
}

/* Ratings s times as large give the same run, with factors sqrt(s) times as large. */
static void fill_for_ratings(cofi_settings *settings, const cofi_store_info *ratings)
{
    bool is_logistic = settings->loss == COFI_LOSS_LOGISTIC;
    double scale = settings_scale(settings, ratings);
    double spread = is_logistic ? 0.4 : ratings->deviation > 1e-30 ? ratings->deviation : scale;
    if (settings->model == COFI_MODEL_PLAIN)
        settings_default_penalties(settings, 0, 0.1 * spread, 0);
    else if (settings->nonnegative) /* the bound is a penalty in itself */
        settings_default_penalties(settings, 2 * spread, 0.015 * spread, 3);
    else
        settings_default_penalties(settings, 8 * spread, 0.03 * spread, is_logistic ? 1 : 3);
    default_to(&settings->init_std, 0.03 * sqrt(scale));
    double rate = settings->schedule == COFI_SCHEDULE_LINEAR ? 0.15 : 0.02;
    default_to(&settings->learning_rate,
               solver_is(settings, STOCHASTIC) ? rate * settings_rate_unit(settings, scale) : 0);
}

static void fill_for_implicit(cofi_settings *settings, const cofi_store_info *ratings)
{
    if (settings->solver == COFI_SOLVER_IALS) {
        /* Where users have few items, each popular item would otherwise take a factor to itself. */
        double threshold = fmin(3.5 + 30 * (double)ratings->users / (double)ratings->ratings, 10);
        /* But a threshold above the leading singular value, which is at least this root, leaves
         * none. */
        threshold = fmin(threshold, 0.35 * sqrt((double)ratings->most_item_ratings));
        default_to(&settings->confidence, 3);
        settings_default_penalties(settings, settings->confidence * threshold,
                                   settings->confidence * 0.03, 0);
    } else {
        default_to(&settings->learning_rate,
                   settings->schedule == COFI_SCHEDULE_LINEAR ? 0.15 : 0.03);
        settings_default_penalties(settings, 0, 0.01, 0);
    }
    default_to(&settings->init_std, 0.03);
}

bool settings_fill_defaults(cofi_settings *settings, const cofi_store_info *ratings,
                            cofi_error *error)
{
    fill_choices(settings, ratings);
    if (!settings_check(settings, error))
        return false;
    if (settings->solver == COFI_SOLVER_BAYES)
        settings->lambda = settings->lambda_per_rating = settings->lambda_bias =
            settings->init_std = 0;
    (solver_is(settings, IMPLICIT) ? fill_for_implicit : fill_for_ratings)(settings, ratings);
    default_to(&settings->learning_rate, 0);
    default_to(&settings->confidence, 0);
    default_to(&settings->tolerance, solver_is(settings, CONVERGING) ? 1e-6 : 0);
    return check_chance(settings, (float)ratings->min, error) &&
           check_chance(settings, (float)ratings->max, error);
}
