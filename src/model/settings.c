/* The rules that settings keep to. */
#include "model/settings.h"

#include <math.h>
#include <string.h>

enum { MOST_EPOCHS = 1000000 };

static bool require(bool condition, const char *rule, cofi_error *error)
{
    return condition || fail(error, COFI_BAD_ARGUMENT, "%s", rule);
}

static bool check_choices(const cofi_settings *settings, cofi_error *error)
{
    for (const field *field = settings_fields; field->key; field++) {
        if (field->type != FIELD_CHOICE)
            continue;
        int choice = *(const int *)((const char *)settings + field->offset), count = 0;
        while (field->names()[count])
            count++;
        if (choice < 0 || choice >= count)
            return fail(error, COFI_BAD_ARGUMENT, "there is no %s number %d", field->key, choice);
    }
    return true;
}

/* 0 asks for the default. */
static bool check_count(const char *option, int value, int most, cofi_error *error)
{
    return (value >= 0 && value <= most) ||
           fail(error, COFI_BAD_ARGUMENT, "--%s must be from 1 to %d", option, most);
}

static bool check_real(const char *option, double value, bool may_be_zero, cofi_error *error)
{
    return isnan(value) || ((value > 0 || (value == 0 && may_be_zero)) && value <= 1e36) ||
           fail(error, COFI_BAD_ARGUMENT, "--%s must be %s 0, and at most 1e36", option,
                may_be_zero ? "at least" : "above");
}

static bool check_values(const cofi_settings *settings, cofi_error *error)
{
    return check_choices(settings, error) &&
           check_count("rank", settings->rank, COFI_MAX_RANK, error) &&
           check_count("epochs", settings->epochs, MOST_EPOCHS, error) &&
           check_count("patience", settings->patience, MOST_EPOCHS, error) &&
           require(settings->holdout >= 0 && settings->holdout < 1 && settings->fold >= 0 &&
                       settings->fold * settings->holdout < 1,
                   "--holdout is a share of the ratings, such as 0.1", error) &&
           require(settings->seed >= 0, "--seed must be at least 0", error) &&
           check_real("learning-rate", settings->learning_rate,
                      !solver_is(settings, STOCHASTIC | SOLVER(USUAL)), error) &&
           check_real("tolerance", settings->tolerance, true, error) &&
           check_real("lambda", settings->lambda, true, error) &&
           check_real("lambda-per-rating", settings->lambda_per_rating, true, error) &&
           check_real("lambda-bias", settings->lambda_bias, true, error) &&
           check_real("confidence", settings->confidence,
                      !solver_is(settings, SOLVER(IALS) | SOLVER(USUAL)), error) &&
           check_real("init-std", settings->init_std, settings->solver == COFI_SOLVER_BAYES, error);
}

bool settings_allow(const cofi_settings *settings, const char *option, bool given,
                    solver_set solvers, cofi_error *error)
{
    if (!given || solver_is(settings, solvers | SOLVER(USUAL)))
        return true;
    char list[64] = "", *at = list;
    for (int solver = 0; solvers; solver++, solvers >>= 1)
        if (solvers & 1)
            at = stpcpy(stpcpy(at, at == list     ? ""
                                   : solvers == 1 ? " and "
                                                  : ", "),
                        cofi_solver_names()[solver]);
    return fail(error, COFI_BAD_ARGUMENT, "%s takes no --%s, which is for %s",
                cofi_solver_names()[settings->solver], option, list);
}

static bool check_for_bayes(const cofi_settings *settings, cofi_error *error)
{
    bool has_own = settings->lambda > 0 || settings->lambda_per_rating > 0 ||
                   settings->lambda_bias > 0 || settings->init_std > 0;
    return settings->solver != COFI_SOLVER_BAYES ||
           (require(!has_own,
                    "bayes learns its own penalties, and takes no --lambda and no --init-std",
                    error) &&
            require(settings->model <= COFI_MODEL_BIASED && settings->freeze == COFI_FREEZE_NONE,
                    "bayes takes no --freeze, and only --model biased", error));
}

bool settings_check(const cofi_settings *settings, cofi_error *error)
{
    return check_values(settings, error) && check_for_bayes(settings, error) &&
           require(settings->model <= COFI_MODEL_BIASED || !(settings->lambda_bias > 0),
                   "only --model biased has biases for --lambda-bias to penalise", error) &&
           require(settings->loss != COFI_LOSS_LOGISTIC || settings->model != COFI_MODEL_ITEM_MEAN,
                   "--loss logistic has no use for --model item-mean", error) &&
           settings_allow(settings, "model biased", settings->model == COFI_MODEL_BIASED,
                          ANY_SOLVER & ~SOLVER(IALS), error) &&
           settings_allow(settings, "model item-mean", settings->model == COFI_MODEL_ITEM_MEAN,
                          ANY_SOLVER & ~IMPLICIT, error) &&
           settings_allow(settings, "patience", settings->patience, ANY_SOLVER & ~SOLVER(BAYES),
                          error) &&
           settings_allow(settings, "confidence", settings->confidence > 0, SOLVER(IALS), error) &&
           settings_allow(settings, "loss", settings->loss != COFI_LOSS_SQUARED, SOLVER(SGD),
                          error) &&
           settings_allow(settings, "nonnegative", settings->nonnegative, SOLVER(SGD), error) &&
           settings_allow(settings, "tolerance", settings->tolerance > 0, CONVERGING, error) &&
           settings_allow(settings, "schedule", settings->schedule != COFI_SCHEDULE_LINEAR,
                          STOCHASTIC, error) &&
           settings_allow(settings, "learning-rate", settings->learning_rate > 0,
                          STOCHASTIC | SOLVER(GD), error);
}
