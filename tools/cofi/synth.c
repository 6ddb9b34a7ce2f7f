#include "arguments.h"
#include "commands.h"
#include "console.h"

int synth_command(int argc, char **argv)
{
    cofi_synth_options wanted = {.seed = 1};
    const option options[] = {
        {"users", "U", OPTION_LONG, &wanted.users, "how many users", .required = true},
        {"items", "I", OPTION_LONG, &wanted.items, "how many items", .required = true},
        {"ratings", "N", OPTION_LONG, &wanted.ratings, "how many ratings", .required = true},
        {"seed", "S", OPTION_LONG, &wanted.seed, "the same seed gives the same file (1)"},
        {0},
    };
    arguments given;
    usage usage = {NULL, "Generate ratings shaped like MovieLens, as CSV.", .has_no_json = true,
                   .options = options};
    arguments_parse(argc, argv, usage, &given);
    wanted.runtime = given.runtime;

    cofi_error error;
    return console_finish(cofi_synth(&wanted, given.output, &error), &error);
}
