/* What settings mean: the families of solvers, the rules, the defaults, and what follows. */
#ifndef MODEL_SETTINGS_H
#define MODEL_SETTINGS_H

#include "base/error.h"
#include "base/fields.h"
#include "input/entry.h"

#include <cofi/settings.h>
#include <cofi/store.h>

#include <math.h>
#include <string.h>

extern const field settings_fields[];

typedef unsigned solver_set;
#define SOLVER(name) (1U << COFI_SOLVER_##name)
#define ANY_SOLVER (2 * SOLVER(BPR) - SOLVER(SGD))
#define STOCHASTIC (SOLVER(SGD) | SOLVER(BPR))
#define IMPLICIT (SOLVER(IALS) | SOLVER(BPR))
#define FULL_BATCH (SOLVER(GD) | SOLVER(CG))
#define SWEEPING (SOLVER(ALS) | SOLVER(BAYES) | SOLVER(IALS))
#define CONVERGING (FULL_BATCH | SOLVER(ALS))

static inline bool solver_is(const cofi_settings *settings, solver_set solvers)
{
    return solvers >> settings->solver & 1;
}

/* Refuses values out of range, and those that the solver or the model would ignore. */
bool settings_check(const cofi_settings *settings, cofi_error *error);

/* Refuses an option that is given, unless the solver is among `solvers` or is not yet chosen. */
bool settings_allow(const cofi_settings *settings, const char *option, bool given,
                    solver_set solvers, cofi_error *error);

/* Replaces whatever asks for a default, and checks that the result suits the ratings. */
bool settings_fill_defaults(cofi_settings *settings, const cofi_store_info *ratings,
                            cofi_error *error);

/* Replaces the penalties that are NAN. Giving only one of the first two sets the other to 0. */
void settings_default_penalties(cofi_settings *settings, double lambda, double lambda_per_rating,
                                double lambda_bias);

/* The size of what a model has to learn, in the ratings' units. Never 0. */
double settings_scale(const cofi_settings *settings, const cofi_store_info *ratings);

/* What a learning rate for standardised ratings is multiplied by. The logistic loss is flatter. */
static inline double settings_rate_unit(const cofi_settings *settings, double scale)
{
    return settings->loss == COFI_LOSS_LOGISTIC ? 8 : 1 / scale;
}

/* The constant term of a prediction. An item's mean is that and a bias which is never changed. */
float settings_mean(const cofi_settings *settings, const cofi_store_info *ratings);

static inline float chance_of(float log_odds)
{
    return 1 / (1 + expf(-log_odds));
}

static inline bool check_chance(const cofi_settings *settings, float rating, cofi_error *error)
{
    return settings->loss != COFI_LOSS_LOGISTIC || fabsf(rating) <= 1 ||
           fail(error, COFI_BAD_INPUT,
                "the logistic loss needs likes and dislikes, as 1 and 0 or as 1 and -1, and there "
                "is a %g",
                rating);
}

/* A like or a dislike, as 1 or 0. */
static inline float as_chance(const cofi_store_info *ratings, float rating)
{
    return ratings->min < 0 ? (rating + 1) / 2 : rating;
}

static inline bool settings_learn_biases(const cofi_settings *settings)
{
    return settings->model == COFI_MODEL_BIASED;
}

/* On the factors of a row with so many ratings. */
static inline double settings_penalty(const cofi_settings *settings, double ratings)
{
    return settings->lambda + settings->lambda_per_rating * ratings;
}

static inline bool is_frozen(const cofi_settings *settings, side side)
{
    return settings->freeze == (side == USERS ? COFI_FREEZE_USERS : COFI_FREEZE_ITEMS);
}

#endif
