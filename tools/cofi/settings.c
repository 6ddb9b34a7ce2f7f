#include "settings.h"

#include <string.h>

void settings_options(option *table, cofi_settings *set)
{
    const option options[SETTINGS_OPTIONS] = {
        {"solver", "sgd|gd|cg|als|bayes|ials|bpr", OPTION_CHOICE, &set->solver,
         "the method (sgd; ials for counts or with --confidence; als with --freeze)",
         cofi_solver_names()},
        {"model", "biased|plain|item-mean", OPTION_CHOICE, &set->model,
         "what is added to theta . x: a mean and biases, nothing, or the item's mean (biased)",
         cofi_model_kind_names()},
        {"rank", "K", OPTION_COUNT, &set->rank,
         "factors for each user and item, up to 1024 (32; 64 for ials and bpr)"},
        {"epochs", "N", OPTION_COUNT, &set->epochs,
         "passes over the ratings (20 for sgd, or more on tiny data; other solvers have their "
         "own)"},
        {"seed", "S", OPTION_LONG, &set->seed, "for the first factors and the order of tiles (1)"},
        {"learning-rate", "RATE", OPTION_REAL, &set->learning_rate,
         "for sgd, the first step of a rare row; for gd, a fixed step"},
        {"tolerance", "T", OPTION_REAL, &set->tolerance,
         "stop gd, cg or als when an epoch gains less than this share of the cost (1e-6)"},
        {"lambda", "L", OPTION_REAL, &set->lambda, "the penalty on each row"},
        {"lambda-per-rating", "L", OPTION_REAL, &set->lambda_per_rating,
         "the penalty on a row for each of its ratings"},
        {"lambda-bias", "L", OPTION_REAL, &set->lambda_bias, "the penalty on each bias"},
        {"init-std", "STD", OPTION_REAL, &set->init_std, "the spread of the first factors"},
        {"confidence", "C", OPTION_REAL, &set->confidence,
         "for ials, the weight of a usual interaction"},
        {"loss", "squared|absolute|logistic", OPTION_CHOICE, &set->loss,
         "for sgd; logistic is for likes and dislikes (squared)", cofi_loss_names()},
        {"nonnegative", NULL, OPTION_FLAG, &set->nonnegative,
         "for sgd, keep the factors at 0 or above"},
        {"schedule", "linear|constant", OPTION_CHOICE, &set->schedule,
         "how the steps change (linear)", cofi_schedule_names()},
        {"kernel", "best|baseline|avx2|avx512", OPTION_CHOICE, &set->kernel,
         "the instruction set (best)", cofi_kernel_names()},
    };
    memcpy(table, options, sizeof options);
}
