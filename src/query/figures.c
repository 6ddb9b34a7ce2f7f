/* The names of the metrics, in the order that they are shown. */
#include <cofi/evaluate.h>

#include "base/arithmetic.h"

#include <math.h>

static cofi_figure count(const char *name, uint64_t number)
{
    return (cofi_figure){name, (double)number, true};
}

size_t cofi_metrics_list(const cofi_metrics *metrics, cofi_figure figures[COFI_MAX_FIGURES])
{
    bool predicts = !isnan(metrics->all.rmse);
    bool of_chances = predicts && !isnan(metrics->all.log_loss);
    bool ranks = metrics->top, compares = metrics->has_baselines;
    const struct {
        bool applies;
        cofi_figure figure;
    } all[] = {
        {true, count("ratings", metrics->all.ratings)},
        {true, count("unseen", metrics->all.ratings - metrics->seen.ratings)},
        {predicts, {"rmse", metrics->all.rmse}},
        {predicts, {"mae", metrics->all.mae}},
        {of_chances, {"log_loss", metrics->all.log_loss}},
        {of_chances, {"accuracy", metrics->all.accuracy}},
        {predicts && compares, {"mean_rmse", metrics->by_mean.rmse}},
        {predicts && compares, {"mean_mae", metrics->by_mean.mae}},
        {predicts && compares, {"bias_rmse", metrics->by_biases.rmse}},
        {predicts && compares, {"bias_mae", metrics->by_biases.mae}},
        {of_chances && compares, {"mean_log_loss", metrics->by_mean.log_loss}},
        {of_chances && compares, {"bias_log_loss", metrics->by_biases.log_loss}},
        {predicts, {"seen_rmse", metrics->seen.rmse}},
        {predicts, {"unseen_user_rmse", metrics->unseen_user.rmse}},
        {predicts, {"unseen_item_rmse", metrics->unseen_item.rmse}},
        {ranks, count("top", (uint64_t)metrics->top)},
        {ranks, count("ranked_users", metrics->ranked_users)},
        {ranks, {"recall", metrics->ranking.recall}},
        {ranks, {"precision", metrics->ranking.precision}},
        {ranks, {"ndcg", metrics->ranking.ndcg}},
        {ranks, {"map", metrics->ranking.map}},
        {ranks, {"hit_rate", metrics->ranking.hit_rate}},
        {ranks, {"coverage", metrics->ranking.coverage}},
        {ranks && compares, {"popular_recall", metrics->popular.recall}},
        {ranks && compares, {"popular_precision", metrics->popular.precision}},
        {ranks && compares, {"popular_ndcg", metrics->popular.ndcg}},
        {ranks && compares, {"popular_map", metrics->popular.map}},
        {ranks && compares, {"popular_hit_rate", metrics->popular.hit_rate}},
        {ranks && compares, {"popular_coverage", metrics->popular.coverage}},
        {true, count("unseen_user", metrics->unseen_user.ratings)},
        {true, count("unseen_item", metrics->unseen_item.ratings)},
        {compares, count("trained_on", metrics->trained_on)},
    };
    _Static_assert(COUNT_OF(all) <= COFI_MAX_FIGURES, "all of them may apply");

    size_t listed = 0;
    for (size_t i = 0; i < COUNT_OF(all); i++)
        if (all[i].applies)
            figures[listed++] = all[i].figure;
    return listed;
}
