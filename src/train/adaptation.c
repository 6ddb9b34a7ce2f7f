/*
 * The penalty on the factors is a threshold on the singular values of the residual, and works best
 * near the largest that noise alone would give: about the noise times the root of the ratings in a
 * row (Candes and Plan 2010). So it follows the noise, as the training error shows it. The penalty
 * on the biases is their evidence fixed point (MacKay 1992).
 *
 * Errors are relative to the scale of the ratings. The constants come from validation rows of real
 * and generated sets, from a few ratings in a row to thousands.
 */
#include "train/adaptation.h"

#include "model/model.h"
#include "model/settings.h"
#include "train/objective.h"

#include <math.h>

/* A run of the usual length and rank. */
static const double usual_epochs = 20, usual_rank = 32, usual_rate = 0.15, usual_spread = 0.01;
static const double most_rate = 0.3, most_spread = 0.06;

static const double row_weight = 1.08, rating_weight = 0.31;
static const double noise_power = 0.6, density_power = 0.4, imbalance_weight = 0.75;
static const double least_noise = 1e-4; /* leaves a penalty on ratings that can be fitted exactly */

/* A leverage of h hides about e^-h of the noise, and e^-2h of the error on unseen ratings. */
static const double leverage_weight = 1.3, most_leverage = 8;

static const double first_lambda_bias = 3;
static const double bias_weight = 0.8; /* steps that stop short do the rest of the shrinking */

static bool is_usual_sgd(const cofi_settings *settings)
{
    return settings->solver == COFI_SOLVER_SGD && settings_learn_biases(settings) &&
           settings->schedule == COFI_SCHEDULE_LINEAR && settings->loss != COFI_LOSS_ABSOLUTE &&
           !settings->nonnegative;
}

/* Of the loss at the mean. The logistic loss is like a squared error of that weight and noise. */
static double curvature_of(const run_record *run)
{
    double likes = chance_of(settings_mean(&run->settings, &run->store.info));
    return run->settings.loss == COFI_LOSS_LOGISTIC ? likes * (1 - likes) : 1;
}

static bool gives_penalty(const cofi_settings *asked)
{
    return !isnan(asked->lambda) || !isnan(asked->lambda_per_rating) || !isnan(asked->lambda_bias);
}

static void set_penalties(cofi_settings *settings, double lambda, double lambda_per_rating,
                          double lambda_bias)
{
    settings->lambda = lambda;
    settings->lambda_per_rating = lambda_per_rating;
    settings->lambda_bias = lambda_bias;
}

/* From a small start the strong factors grow first, but a short run has no time for that. */
static void fit_steps_to_length(cofi_settings *settings, const cofi_settings *asked, double scale)
{
    double haste = usual_epochs / settings->epochs;
    double spread = fmin(usual_spread * haste, most_spread) * sqrt(usual_rank / settings->rank);
    if (isnan(asked->learning_rate))
        settings->learning_rate =
            fmin(usual_rate * sqrt(haste), most_rate) * settings_rate_unit(settings, scale);
    if (isnan(asked->init_std))
        settings->init_std = spread * sqrt(scale);
}

void adaptation_plan(run_record *run, const cofi_train_options *options, const cofi_model *from)
{
    cofi_settings *settings = &run->settings;
    const cofi_settings *asked = &options->settings;
    if (!is_usual_sgd(settings) || gives_penalty(asked))
        return;
    run->adapts = !options->init;
    if (run->adapts)
        fit_steps_to_length(settings, asked, settings_scale(settings, &run->store.info));
    else if (from && is_usual_sgd(&from->settings) && from->settings.loss == settings->loss)
        set_penalties(settings, from->settings.lambda, from->settings.lambda_per_rating,
                      from->settings.lambda_bias);
}

/* What a survey of the rows adds up. The first two have a sum for each side. */
enum {
    ROOTS,                   /* of the rows' counts */
    LENGTHS = ROOTS + SIDES, /* squared, of each rating's row */
    FITTED_SHARES = LENGTHS + SIDES,
    SQUARED_BIASES,
    SURVEY_SUMS
};

static bool add_roots(const void *context, block_id id, const factor_block blocks[MOST_PLANES],
                      double *sums, cofi_error *error)
{
    (void)context, (void)error;
    factor_block at = blocks[PARAMETERS];
    for (size_t row = 0; row < at.count; row++)
        sums[ROOTS + id.side] += sqrtf(at.terms[row].ratings);
    return true;
}

static bool add_lengths_and_biases(const void *lambda_bias, block_id id,
                                   const factor_block blocks[MOST_PLANES], double *sums,
                                   cofi_error *error)
{
    (void)error;
    factor_block at = blocks[PARAMETERS];
    for (size_t row = 0, k = 0; row < at.count; row++, k += at.stride) {
        row_terms terms = at.terms[row];
        sums[LENGTHS + id.side] += terms.ratings * row_dot(at.rows + k, at.rows + k, at.stride);
        /* A rare row's bias is still far from its fit, so it has little say. */
        double fitted = terms.ratings / (terms.ratings + *(const double *)lambda_bias);
        double say = fitted * fitted * fitted * fitted;
        sums[FITTED_SHARES] += say * fitted;
        sums[SQUARED_BIASES] += say * terms.bias * terms.bias;
    }
    return true;
}

static bool survey(const training *training, block_pass pass, double sums[SURVEY_SUMS],
                   cofi_error *error)
{
    pass.planes.reads = PLANE(PARAMETERS);
    pass.sums = SURVEY_SUMS;
    return workspace_each_block(&training->workspace, pass, sums, error);
}

static double scale_of(const training *training)
{
    return settings_scale(&training->run->settings, &training->run->store.info);
}

/* Stopping short is a penalty too, so a run whose steps add up to less needs less. */
static double share_for_length(const training *training)
{
    const run_record *run = training->run;
    double rate = ldexp(run->settings.learning_rate, -training->state.halvings);
    double length = rate / settings_rate_unit(&run->settings, scale_of(training)) *
                    run->first_plan / (usual_rate * usual_epochs);
    return 1.2 * tanh(1.2 * length);
}

/* The settings keep the whole of the penalties, for whatever trains on from this run. */
double adaptation_relief(const training *training)
{
    bool is_first_plan = training->run->adapts && training->state.epoch < training->run->first_plan;
    return is_first_plan ? fmin(share_for_length(training), 1) : 1;
}

/* Only the penalty per rating restrains a side whose rows are far busier than the other's. */
static double density_of(const double typical[SIDES])
{
    double user = sqrt(typical[USERS]), item = sqrt(typical[ITEMS]);
    double imbalance = pow((user - item) / (user + item), 4);
    return pow(user * item, density_power) / (1 + imbalance_weight * imbalance);
}

static void follow_noise(training *training, double squared_error)
{
    adapted_penalties *adapted = &training->state.adapted;
    double noise = fmin(squared_error * exp(leverage_weight * adapted->leverage), 1);
    double level = scale_of(training) * sqrt(curvature_of(training->run)) *
                   fmax(share_for_length(training), 1) * pow(fmax(noise, least_noise), noise_power);
    double density = density_of(adapted->typical);
    adapted->lambda = row_weight * level * density;
    adapted->lambda_per_rating = rating_weight * level / density;
}

static bool begin(training *training, cofi_error *error)
{
    adapted_penalties *adapted = &training->state.adapted;
    double sums[SURVEY_SUMS] = {0};
    if (!survey(training, (block_pass){add_roots}, sums, error))
        return false;
    *adapted = (adapted_penalties){.lambda_bias = first_lambda_bias * curvature_of(training->run)};
    for (side side = USERS; side <= ITEMS; side++)
        adapted->typical[side] =
            pow((double)training->store->record.info.ratings / sums[ROOTS + side], 2);
    follow_noise(training, 1);
    return true;
}

/* That of a ridge regression for a typical row of each side, on rows of the other's mean length. */
static void measure_leverage(training *training, const double sums[SURVEY_SUMS])
{
    const cofi_settings *settings = &training->run->settings;
    adapted_penalties *adapted = &training->state.adapted;
    double sum = 0, curvature = curvature_of(training->run);
    for (side side = USERS; side <= ITEMS; side++) {
        double n = adapted->typical[side];
        double length =
            sums[LENGTHS + other_side(side)] / (double)training->store->record.info.ratings;
        sum += length / (n * length / settings->rank +
                         adaptation_relief(training) * settings_penalty(settings, n) / curvature) +
               1 / (n + settings->lambda_bias / curvature);
    }
    adapted->leverage = fmin(sum, most_leverage);
}

/* One imagined row holds the penalty near its first value where there is little to go on. */
static void follow_biases(training *training, const double sums[SURVEY_SUMS], double squared_error)
{
    adapted_penalties *adapted = &training->state.adapted;
    double curvature = curvature_of(training->run), scale = scale_of(training);
    double noise = fmax(squared_error * exp(adapted->leverage), least_noise);
    double squares = curvature * sums[SQUARED_BIASES] / (bias_weight * noise * scale * scale);
    adapted->lambda_bias =
        curvature *
        fmax((sums[FITTED_SHARES] + 1) / (squares + 1 / first_lambda_bias), least_noise);
}

bool adaptation_apply(training *training, cofi_error *error)
{
    const run_state *state = &training->state;
    if (!training->run->adapts)
        return true;
    if (state->epoch == 0 && state->position == 0 && !begin(training, error))
        return false;
    set_penalties(&training->run->settings, state->adapted.lambda, state->adapted.lambda_per_rating,
                  state->adapted.lambda_bias);
    return true;
}

bool adaptation_learn(training *training, double squared_error, cofi_error *error)
{
    int done = training->state.epoch;
    if (!training->run->adapts || done >= training->run->first_plan)
        return true;
    squared_error /= curvature_of(training->run);
    /* The error is free, but a survey reads every row, from disk or from a GPU if need be. */
    if (done <= 2 || done % 4 == 0) {
        double sums[SURVEY_SUMS] = {0};
        double in_ratings = training->state.adapted.lambda_bias / curvature_of(training->run);
        if (!survey(training, (block_pass){add_lengths_and_biases, &in_ratings}, sums, error))
            return false;
        measure_leverage(training, sums);
        follow_biases(training, sums, squared_error);
    }
    follow_noise(training, squared_error);
    return true;
}
