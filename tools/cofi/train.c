#include "commands.h"
#include "run.h"

int train_command(int argc, char **argv)
{
    cofi_train_options train = cofi_train_defaults();
    cofi_settings *set = &train.settings;
    const char *validation = NULL;
    const option options[] = {
        {"solver", "sgd|gd|cg|als|bayes|ials|bpr", OPTION_CHOICE, &set->solver,
         "the method (sgd; ials for counts; als with --freeze)", cofi_solver_names()},
        {"model", "biased|plain|item-mean", OPTION_CHOICE, &set->model,
         "what is added to theta . x: a mean and biases, nothing, or the item's mean (biased)",
         cofi_model_kind_names()},
        {"rank", "K", OPTION_COUNT, &set->rank, "factors for each user and item, up to 1024 (32)"},
        {"epochs", "N", OPTION_COUNT, &set->epochs,
         "passes over the ratings (20; for gd, cg and als, up to 500)"},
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
        {"init", "PARAMS", OPTION_TEXT, &train.init,
         "start from a model, a .mat file with X and Theta, or a table of ids and features"},
        {"freeze", "items|users", OPTION_CHOICE, &set->freeze, "keep that side as --init gives it",
         cofi_freeze_names()},
        {"schedule", "linear|constant", OPTION_CHOICE, &set->schedule,
         "how the steps change (linear)", cofi_schedule_names()},
        {"kernel", "best|baseline|avx2|avx512", OPTION_CHOICE, &set->kernel,
         "the instruction set (best)", cofi_kernel_names()},
        validate_option(&validation),
        checkpoint_option(&train.run),
        {0},
    };
    arguments given;
    usage usage = {
        "DATA|INPUT...",
        "Train a model on a store, or on a ratings file, which may be -."
        "\vThe rate, the penalties and the first spread default to values scaled to the ratings.",
        .output = "MODEL",
        .reads_ratings = true,
        .makes_store = true,
        .device = &train.run.device,
        .options = options};
    arguments_parse(argc, argv, usage, &given);
    train.force = given.force;
    train.validation = validation_input(&given, validation);

    results out;
    cofi_error error;
    cofi_status status = run_attach(&train.run, &given, "-", &out, &error);
    if (status == COFI_OK)
        status = cofi_train(&given.input, given.output, &train, NULL, &error);
    if (status == COFI_OK)
        run_summarise(given.output);
    return results_finish(&out, status, &error);
}
