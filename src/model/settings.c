#include "model/settings.h"

#include "kernels/kernels.h"

#include <math.h>

enum { MOST_EPOCHS = 1000000 };

const char *const *cofi_solver_names(void)
{
    static const char *const names[] = {"sgd", "gd", "cg", NULL};
    return names;
}

const char *const *cofi_device_names(void)
{
    static const char *const names[] = {"usual", "cpu", "cuda", NULL};
    return names;
}

const char *const *cofi_model_kind_names(void)
{
    static const char *const names[] = {"biased", "plain", NULL};
    return names;
}

const char *const *cofi_schedule_names(void)
{
    static const char *const names[] = {"linear", "constant", NULL};
    return names;
}

const char *const *cofi_kernel_names(void)
{
    static const char *const names[] = {"best", "baseline", "avx2", "avx512", NULL};
    return names;
}

#define AT(member) offsetof(cofi_settings, member)
const field settings_fields[] = {
    {"solver", FIELD_CHOICE, AT(solver), .names = cofi_solver_names},
    {"model", FIELD_CHOICE, AT(model), .names = cofi_model_kind_names},
    {"rank", FIELD_INT, AT(rank)},
    {"epochs", FIELD_INT, AT(epochs)},
    {"seed", FIELD_LONG, AT(seed)},
    {"learning_rate", FIELD_REAL, AT(learning_rate)},
    {"tolerance", FIELD_REAL, AT(tolerance)},
    {"lambda", FIELD_REAL, AT(lambda)},
    {"lambda_per_rating", FIELD_REAL, AT(lambda_per_rating)},
    {"lambda_bias", FIELD_REAL, AT(lambda_bias)},
    {"init_std", FIELD_REAL, AT(init_std)},
    {"schedule", FIELD_CHOICE, AT(schedule), .names = cofi_schedule_names},
    {"kernel", FIELD_CHOICE, AT(kernel), .names = cofi_kernel_names},
    {0},
};

static bool require(bool condition, const char *rule, cofi_error *error)
{
    return condition || fail(error, COFI_BAD_ARGUMENT, "%s", rule);
}

static bool check_range(const char *option, int value, int most, cofi_error *error)
{
    return (value >= 1 && value <= most) ||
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
    return require((unsigned)settings->solver <= COFI_SOLVER_CG &&
                       (unsigned)settings->model <= COFI_MODEL_PLAIN &&
                       (unsigned)settings->schedule <= COFI_SCHEDULE_CONSTANT &&
                       (unsigned)settings->kernel <= COFI_KERNEL_AVX512,
                   "a setting is none of its enumeration's values", error) &&
           check_range("rank", settings->rank, COFI_MAX_RANK, error) &&
           (settings->epochs == 0 || check_range("epochs", settings->epochs, MOST_EPOCHS, error)) &&
           require(settings->seed >= 0, "--seed must be at least 0", error) &&
           check_real("learning-rate", settings->learning_rate, settings->solver != COFI_SOLVER_SGD,
                      error) &&
           check_real("tolerance", settings->tolerance, true, error) &&
           check_real("lambda", settings->lambda, true, error) &&
           check_real("lambda-per-rating", settings->lambda_per_rating, true, error) &&
           check_real("lambda-bias", settings->lambda_bias, true, error) &&
           check_real("init-std", settings->init_std, false, error);
}

bool settings_check(const cofi_settings *settings, cofi_error *error)
{
    bool stochastic = settings->solver == COFI_SOLVER_SGD;
    return check_values(settings, error) &&
           require(settings->model == COFI_MODEL_BIASED || !(settings->lambda_bias > 0),
                   "--model plain has no biases for --lambda-bias to penalise", error) &&
           require(!stochastic || !(settings->tolerance > 0),
                   "--tolerance is for gd and cg: sgd runs all its epochs", error) &&
           require(stochastic || settings->schedule == COFI_SCHEDULE_LINEAR,
                   "--schedule is for sgd", error) &&
           require(settings->solver != COFI_SOLVER_CG || !(settings->learning_rate > 0),
                   "cg finds its own steps, and takes no --learning-rate", error);
}

double settings_scale(const cofi_settings *settings, const cofi_store_info *ratings)
{
    double scale =
        hypot(ratings->deviation, settings->model == COFI_MODEL_BIASED ? 0 : ratings->mean);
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
    default_to(&settings->lambda_bias, lambda_bias);
}

void settings_fill_defaults(cofi_settings *settings, const cofi_store_info *ratings)
{
    /* Ratings s times as large give the same run, with factors sqrt(s) times as large. */
    double scale = settings_scale(settings, ratings);
    double spread = ratings->deviation > 1e-30 ? ratings->deviation : scale;
    if (settings->model == COFI_MODEL_BIASED)
        settings_default_penalties(settings, 8 * spread, 0.03 * spread, 3);
    else
        settings_default_penalties(settings, 0, 0.1 * spread, 0);
    default_to(&settings->init_std, 0.03 * sqrt(scale));

    bool stochastic = settings->solver == COFI_SOLVER_SGD;
    double rate = settings->schedule == COFI_SCHEDULE_LINEAR ? 0.15 : 0.02;
    default_to(&settings->learning_rate, stochastic ? rate / scale : 0);
    default_to(&settings->tolerance, stochastic ? 0 : 1e-5);
    if (settings->epochs == 0)
        settings->epochs = stochastic ? 20 : 500;
    if (settings->kernel == COFI_KERNEL_BEST)
        settings->kernel = kernels_best();
}
