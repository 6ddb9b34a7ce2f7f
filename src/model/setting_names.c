/* What the settings and their choices are called, in a manifest and in options. */
#include "model/settings.h"

const char *const *cofi_solver_names(void)
{
    static const char *const names[] = {"usual", "sgd",  "gd",  "cg", "als",
                                        "bayes", "ials", "bpr", NULL};
    return names;
}

const char *const *cofi_device_names(void)
{
    static const char *const names[] = {"usual", "cpu", "cuda", NULL};
    return names;
}

const char *const *cofi_model_kind_names(void)
{
    static const char *const names[] = {"usual", "biased", "plain", "item-mean", NULL};
    return names;
}

const char *const *cofi_loss_names(void)
{
    static const char *const names[] = {"squared", "absolute", "logistic", NULL};
    return names;
}

const char *const *cofi_freeze_names(void)
{
    static const char *const names[] = {"none", "users", "items", NULL};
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
    {"confidence", FIELD_REAL, AT(confidence)},
    {"loss", FIELD_CHOICE, AT(loss), .names = cofi_loss_names},
    {"nonnegative", FIELD_FLAG, AT(nonnegative)},
    {"holdout", FIELD_REAL, AT(holdout)},
    {"fold", FIELD_INT, AT(fold)},
    {"patience", FIELD_INT, AT(patience)},
    {"freeze", FIELD_CHOICE, AT(freeze), .names = cofi_freeze_names},
    {"schedule", FIELD_CHOICE, AT(schedule), .names = cofi_schedule_names},
    {"kernel", FIELD_CHOICE, AT(kernel), .names = cofi_kernel_names},
    {0},
};
