#include "commands.h"
#include "console.h"
#include "run.h"

static bool is_unchanged(const char *path, const cofi_info *before)
{
    cofi_info now;
    cofi_error ignored;
    return before->complete && cofi_describe(path, &now, &ignored) == COFI_OK &&
           strcmp(now.digest, before->digest) == 0 && now.store.ratings == before->store.ratings;
}

int update_command(int argc, char **argv)
{
    cofi_update_options update = cofi_update_defaults();
    const char *validation = NULL;
    const option options[] = {
        {"remove-users", "FILE", OPTION_INPUT, &update.remove_users.path,
         "erase these users, with their ratings and factors"},
        {"remove-items", "FILE", OPTION_INPUT, &update.remove_items.path,
         "likewise, and their titles"},
        {"epochs", "N", OPTION_COUNT, &update.epochs,
         "passes over the ratings (a few, and more the more has changed)"},
        validate_option(&validation),
        checkpoint_option(&update.run),
        {0},
    };
    arguments given;
    usage usage = {"MODEL [INPUT...]",
                   "Merge new ratings, users and items into a model, and train briefly."
                   "\vAn input that the model already holds is skipped, so it is safe to repeat "
                   "the command. With --force, NEXT may be MODEL.",
                   .output = "NEXT",
                   .writes_folder = true,
                   .takes_folder = true,
                   .reads_ratings = true,
                   .ratings_are_optional = true,
                   .makes_store = true,
                   .device = &update.run.device,
                   .options = options};
    arguments_parse(argc, argv, usage, &given);
    update.force = given.force;
    update.validation = validation_input(&given, validation);

    results out;
    cofi_error error;
    cofi_info before;
    if (cofi_describe(given.output, &before, &error) != COFI_OK)
        before = (cofi_info){0};
    cofi_status status = run_attach(&update.run, &given, "-", &out, &error);
    if (status == COFI_OK)
        status = cofi_update(given.folder, &given.input, given.output, &update, NULL, &error);
    if (status == COFI_OK && is_unchanged(given.output, &before))
        console_say("%s already had these ratings and factors", given.output);
    else if (status == COFI_OK)
        run_summarise(given.output);
    return results_finish(&out, status, &error);
}
