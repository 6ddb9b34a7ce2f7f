#include "arguments.h"
#include "commands.h"
#include "results.h"

int eval_command(int argc, char **argv)
{
    arguments given;
    usage usage = {"MODEL TEST...",
                   "Measure a model's error on the ratings in TEST, which may be -.",
                   .takes_folder = true, .reads_ratings = true};
    arguments_parse(argc, argv, usage, &given);

    results out;
    cofi_error error;
    cofi_model *model = NULL;
    cofi_metrics metrics;
    cofi_status status = results_open(&out, given.output, given.json, &error);
    if (status == COFI_OK)
        status = cofi_model_open(given.folder, &given.runtime, &model, &error);
    if (status == COFI_OK)
        status = cofi_evaluate(model, &given.input, &given.runtime, &metrics, &error);
    if (status == COFI_OK)
        results_record(&out, (value[]){WHOLE("ratings", metrics.ratings),
                                       WHOLE("unseen", metrics.unseen),
                                       REAL("rmse", metrics.rmse),
                                       REAL("mae", metrics.mae),
                                       {0}});
    cofi_model_close(model);
    return results_finish(&out, status, &error);
}
