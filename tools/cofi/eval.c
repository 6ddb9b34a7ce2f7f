#include "arguments.h"
#include "commands.h"
#include "console.h"
#include "lists.h"
#include "requirement.h"

#include <inttypes.h>

static void list_metrics(const cofi_metrics *metrics, value values[COFI_MAX_FIGURES + 1])
{
    cofi_figure figures[COFI_MAX_FIGURES];
    size_t count = cofi_metrics_list(metrics, figures);
    for (size_t i = 0; i < count; i++)
        values[i] = figures[i].is_count ? WHOLE(figures[i].name, figures[i].value)
                                        : REAL(figures[i].name, figures[i].value);
    values[count] = (value){0};
}

int eval_command(int argc, char **argv)
{
    cofi_eval_options wanted = cofi_eval_defaults();
    cofi_ids conditions = {0};
    int by_rating = 0;
    const option options[] = {
        {"require", "CONDITION", OPTION_IDS, &conditions,
         "exit with 1 unless it holds, as in 'rmse<=0.9' or 'ndcg>popular_ndcg'"},
        {"no-baselines", NULL, OPTION_FLAG, &wanted.no_baselines,
         "save the passes over the training ratings that they take"},
        {"top", "N", OPTION_COUNT, &wanted.top,
         "also measure top-N lists (10 for an implicit model)"},
        {"relevant-from", "R", OPTION_REAL, &wanted.relevant_from,
         "count only test ratings of R or more as relevant"},
        {"candidates", "FILE", OPTION_INPUT, &wanted.candidates,
         "rank only these pairs and the relevant ones, or only these items"},
        {"by", "score|rating", OPTION_CHOICE, &by_rating, "as for recommend (score)", order_names},
        {"popularity", "W", OPTION_REAL, &wanted.popularity, "likewise"},
        {0},
    };
    arguments given;
    usage usage = {"MODEL TEST...", "Measure a model on the ratings in TEST, which may be -.",
                   .takes_folder = true, .reads_ratings = true, .options = options};
    arguments_parse(argc, argv, usage, &given);
    wanted.runtime = given.runtime;
    wanted.popularity = popularity_for(by_rating, wanted.popularity);

    results out;
    cofi_error error;
    cofi_model *model = NULL;
    cofi_metrics metrics;
    value values[COFI_MAX_FIGURES + 1];
    cofi_status status = results_open(&out, given.output, given.json, &error);
    if (status == COFI_OK)
        status = cofi_model_open(given.folder, &given.runtime, &model, &error);
    if (status == COFI_OK)
        status = cofi_evaluate(model, &given.input, &wanted, &metrics, &error);
    cofi_model_close(model);
    if (status != COFI_OK)
        return results_finish(&out, status, &error);

    list_metrics(&metrics, values);
    results_record(&out, values);
    status = results_close(&out, status, &error);
    if (metrics.trained_on)
        console_say("%" PRIu64 " of the %" PRIu64 " test pairs %s also trained on",
                    metrics.trained_on, metrics.all.ratings,
                    metrics.trained_on == 1 ? "was" : "were");
    return console_finish(
        status == COFI_OK ? check_requirements(&conditions, values, &error) : status, &error);
}
