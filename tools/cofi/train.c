#include "commands.h"
#include "run.h"
#include "settings.h"

int train_command(int argc, char **argv)
{
    cofi_train_options train = cofi_train_defaults();
    cofi_settings *set = &train.settings;
    const char *validation = NULL;
    option options[] = {
        [SETTINGS_OPTIONS] =
            {"init", "PARAMS", OPTION_INPUT, &train.init,
             "start from a model, a .mat file with X and Theta, or a table of ids and features"},
        {"freeze", "items|users", OPTION_CHOICE, &set->freeze, "keep that side as --init gives it",
         cofi_freeze_names()},
        {"holdout", "FRACTION", OPTION_REAL, &set->holdout,
         "validate on this share of the ratings, and train on the rest"},
        {"patience", "N", OPTION_COUNT, &set->patience,
         "stop after N epochs without a better validation, and keep the best"},
        validate_option(&validation),
        checkpoint_option(&train.run),
        {0},
    };
    settings_options(options, set);
    arguments given;
    usage usage = {
        "DATA|INPUT...",
        "Train a model on a store, or on a ratings file, which may be -."
        "\vThe rate, the penalties and the first spread default to values scaled to the ratings.",
        .output = "MODEL",
        .writes_folder = true,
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
