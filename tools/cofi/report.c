#include "arguments.h"
#include "commands.h"
#include "console.h"

int report_command(int argc, char **argv)
{
    const char *title = NULL;
    const option options[] = {
        {"title", "TEXT", OPTION_TEXT, &title, "the heading of the page (MODEL)"},
        {0},
    };
    arguments given;
    usage usage = {"MODEL [TEST...]",
                   "Write one HTML page about a model: its data, training, errors and "
                   "recommendations. Without TEST, which may be -, it is measured on its "
                   "validation ratings, or failing those, on its training ratings.",
                   .output = "FILE.html",
                   .takes_folder = true,
                   .reads_ratings = true,
                   .ratings_are_optional = true,
                   .has_no_json = true,
                   .options = options};
    arguments_parse(argc, argv, usage, &given);
    cofi_report_options wanted = {title ? title : given.folder, given.input, given.runtime};

    cofi_error error;
    cofi_model *model = NULL;
    cofi_status status = cofi_model_open(given.folder, &given.runtime, &model, &error);
    if (status == COFI_OK)
        status = cofi_report(model, given.output, &wanted, &error);
    cofi_model_close(model);
    return console_finish(status, &error);
}
