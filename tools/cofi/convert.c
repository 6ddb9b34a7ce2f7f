#include "arguments.h"
#include "commands.h"
#include "describe.h"

int convert_command(int argc, char **argv)
{
    arguments given;
    usage usage = {"INPUT...",
                   "Turn rows of user, item and rating into a compressed store. INPUT may be -.",
                   .output = "DATA",
                   .writes_folder = true,
                   .reads_ratings = true,
                   .makes_store = true};
    arguments_parse(argc, argv, usage, &given);

    results out;
    cofi_error error;
    cofi_store_info store;
    cofi_convert_options options = {.force = given.force, .runtime = given.runtime};
    cofi_status status = results_open(&out, "-", given.json, &error);
    if (status == COFI_OK)
        status = cofi_convert(&given.input, given.output, &options, &store, &error);
    if (status == COFI_OK && (given.json || !given.quiet))
        describe_store(&out, &store);
    return results_finish(&out, status, &error);
}
