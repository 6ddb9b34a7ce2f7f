#include "model/settings.h"

#include "kernels/kernels.h"

#include <math.h>

enum { MOST_EPOCHS = 1000000 };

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
    {"model", FIELD_CHOICE, AT(model), .names = cofi_model_kind_names},
    {"rank", FIELD_INT, AT(rank)},
    {"epochs", FIELD_INT, AT(epochs)},
    {"seed", FIELD_LONG, AT(seed)},
    {"learning_rate", FIELD_REAL, AT(learning_rate)},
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

bool settings_check(const cofi_settings *settings, cofi_error *error)
{
    return require((unsigned)settings->model <= COFI_MODEL_PLAIN &&
                       (unsigned)settings->schedule <= COFI_SCHEDULE_CONSTANT &&
                       (unsigned)settings->kernel <= COFI_KERNEL_AVX512,
                   "a setting is none of its enumeration's values", error) &&
           check_range("rank", settings->rank, COFI_MAX_RANK, error) &&
           check_range("epochs", settings->epochs, MOST_EPOCHS, error) &&
           require(settings->seed >= 0, "--seed must be at least 0", error) &&
           check_real("learning-rate", settings->learning_rate, false, error) &&
           check_real("lambda", settings->lambda, true, error) &&
           check_real("lambda-per-rating", settings->lambda_per_rating, true, error) &&
           check_real("lambda-bias", settings->lambda_bias, true, error) &&
           check_real("init-std", settings->init_std, false, error) &&
           require(settings->model == COFI_MODEL_BIASED || !(settings->lambda_bias > 0),
                   "--model plain has no biases for --lambda-bias to penalise", error);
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

void settings_fill_defaults(cofi_settings *settings, const cofi_store_info *ratings)
{
    /* Ratings s times as large give the same run, with factors sqrt(s) times as large. */
    double scale = settings_scale(settings, ratings);
    double spread = ratings->deviation > 1e-30 ? ratings->deviation : scale;
    bool one_given = !isnan(settings->lambda) || !isnan(settings->lambda_per_rating);
    bool biased = settings->model == COFI_MODEL_BIASED;
    default_to(&settings->lambda, one_given || !biased ? 0 : 8 * spread);
    default_to(&settings->lambda_per_rating, one_given ? 0 : (biased ? 0.03 : 0.1) * spread);
    default_to(&settings->lambda_bias, biased ? 3 : 0);
    default_to(&settings->learning_rate,
               (settings->schedule == COFI_SCHEDULE_LINEAR ? 0.15 : 0.02) / scale);
    default_to(&settings->init_std, 0.03 * sqrt(scale));
    if (settings->kernel == COFI_KERNEL_BEST)
        settings->kernel = kernels_best();
}
