#include "arguments.h"
#include "commands.h"
#include "console.h"

static bool carry_on(void *context, const cofi_progress *progress)
{
    (void)context, (void)progress;
    return !console_interrupted();
}

static cofi_status export(const arguments *given, const cofi_export_options *wanted,
                          cofi_error *error)
{
    cofi_info info;
    cofi_store *store = NULL;
    cofi_model *model = NULL;
    cofi_status status = cofi_describe(given->folder, &info, error);
    if (status == COFI_OK)
        status = info.is_model ? cofi_model_open(given->folder, &given->runtime, &model, error)
                               : cofi_store_open(given->folder, &store, error);
    if (status == COFI_OK)
        status = info.is_model ? cofi_export_model(model, given->output, wanted, error)
                               : cofi_export_store(store, given->output, wanted, error);
    cofi_model_close(model);
    cofi_store_close(store);
    return status;
}

int export_command(int argc, char **argv)
{
    cofi_export_options wanted = {0};
    const option options[] = {
        {"format", "csv|mtx|libmf|titles|mat|npy", OPTION_CHOICE, &wanted.format,
         "what to write (csv)", cofi_export_format_names()},
        {"predictions", NULL, OPTION_FLAG, &wanted.predictions,
         "with mat, add Y: the prediction of every item for every user"},
        {0},
    };
    arguments given;
    usage usage = {"DATA|MODEL",
                   "Write a store's ratings, or a model's factors, for other programs."
                   "\vA store goes as csv, mtx or libmf. A model goes as mat or libmf, or as csv "
                   "or npy, for which -o is a folder. Either gives its items' titles as titles.",
                   .takes_folder = true, .has_no_json = true, .options = options};
    arguments_parse(argc, argv, usage, &given);
    wanted.runtime = given.runtime;
    /* A progress bar would get in among the rows. */
    if (console_shows(given.output))
        wanted.runtime.on_progress = carry_on;

    cofi_error error;
    return console_finish(export(&given, &wanted, &error), &error);
}
