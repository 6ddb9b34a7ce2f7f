#include "arguments.h"
#include "commands.h"
#include "console.h"
#include "lists.h"
#include "requirement.h"

#include <inttypes.h>
#include <math.h>

enum { MOST_VALUES = 48 };

static value *append(value *end, bool wanted, const value *more)
{
    for (; wanted && more->key; more++)
        *end++ = *more;
    return end;
}

static value *list_errors(value *end, const cofi_metrics *found, bool compares)
{
    bool of_chances = !isnan(found->all.log_loss);
    end = append(end, true,
                 (value[]){REAL("rmse", found->all.rmse), REAL("mae", found->all.mae), {0}});
    end = append(end, of_chances,
                 (value[]){REAL("log_loss", found->all.log_loss),
                           REAL("accuracy", found->all.accuracy),
                           {0}});
    end = append(end, compares,
                 (value[]){REAL("mean_rmse", found->by_mean.rmse),
                           REAL("mean_mae", found->by_mean.mae),
                           REAL("bias_rmse", found->by_biases.rmse),
                           REAL("bias_mae", found->by_biases.mae),
                           {0}});
    end = append(end, compares && of_chances,
                 (value[]){REAL("mean_log_loss", found->by_mean.log_loss),
                           REAL("bias_log_loss", found->by_biases.log_loss),
                           {0}});
    return append(end, true,
                  (value[]){REAL("seen_rmse", found->seen.rmse),
                            REAL("unseen_user_rmse", found->unseen_user.rmse),
                            REAL("unseen_item_rmse", found->unseen_item.rmse),
                            {0}});
}

#define RANKING(prefix, of)                                                       \
    REAL(prefix "recall", (of).recall), REAL(prefix "precision", (of).precision), \
        REAL(prefix "ndcg", (of).ndcg), REAL(prefix "map", (of).map),             \
        REAL(prefix "hit_rate", (of).hit_rate), REAL(prefix "coverage", (of).coverage)

static void list_metrics(value *end, const cofi_metrics *found, bool compares)
{
    end = append(end, true,
                 (value[]){WHOLE("ratings", found->all.ratings),
                           WHOLE("unseen", found->all.ratings - found->seen.ratings),
                           {0}});
    end = isnan(found->all.rmse) ? end : list_errors(end, found, compares);
    end = append(end, found->top,
                 (value[]){WHOLE("top", found->top),
                           WHOLE("ranked_users", found->ranked_users),
                           RANKING("", found->ranking),
                           {0}});
    end = append(end, found->top && compares, (value[]){RANKING("popular_", found->popular), {0}});
    end = append(end, true,
                 (value[]){WHOLE("unseen_user", found->unseen_user.ratings),
                           WHOLE("unseen_item", found->unseen_item.ratings),
                           {0}});
    *append(end, compares, (value[]){WHOLE("trained_on", found->trained_on), {0}}) = (value){0};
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
        {"candidates", "FILE", OPTION_TEXT, &wanted.candidates,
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
    value values[MOST_VALUES];
    cofi_status status = results_open(&out, given.output, given.json, &error);
    if (status == COFI_OK)
        status = cofi_model_open(given.folder, &given.runtime, &model, &error);
    if (status == COFI_OK)
        status = cofi_evaluate(model, &given.input, &wanted, &metrics, &error);
    cofi_model_close(model);
    if (status != COFI_OK)
        return results_finish(&out, status, &error);

    list_metrics(values, &metrics, !wanted.no_baselines);
    results_record(&out, values);
    status = results_close(&out, status, &error);
    if (metrics.trained_on)
        console_say("%" PRIu64 " of the %" PRIu64 " test pairs were also trained on",
                    metrics.trained_on, metrics.all.ratings);
    return console_finish(
        status == COFI_OK ? check_requirements(&conditions, values, &error) : status, &error);
}
