/* The keys of results, named as in the program's JSON. */
#include "keywords.h"

const field epoch_keys[] = {
    {"epoch", AS_INT, offsetof(cofi_epoch, epoch)},
    {"epochs", AS_INT, offsetof(cofi_epoch, epochs)},
    {"seconds", AS_REAL, offsetof(cofi_epoch, seconds)},
    {"train_rmse", AS_REAL, offsetof(cofi_epoch, train_rmse)},
    {"cost", AS_REAL, offsetof(cofi_epoch, cost)},
    {"validation_rmse", AS_REAL, offsetof(cofi_epoch, validation_rmse)},
    {"metric", AS_TEXT, offsetof(cofi_epoch, metric)},
    {"validation", AS_REAL, offsetof(cofi_epoch, validation)},
    {0},
};

const field store_info_keys[] = {
    {"users", AS_LONG, offsetof(cofi_store_info, users)},
    {"items", AS_LONG, offsetof(cofi_store_info, items)},
    {"ratings", AS_LONG, offsetof(cofi_store_info, ratings)},
    {"duplicates", AS_LONG, offsetof(cofi_store_info, duplicates)},
    {"unrated", AS_LONG, offsetof(cofi_store_info, unrated)},
    {"bad_rows", AS_LONG, offsetof(cofi_store_info, bad_rows)},
    {"titles", AS_LONG, offsetof(cofi_store_info, titles)},
    {"counts", AS_FLAG, offsetof(cofi_store_info, counts)},
    {"mean", AS_REAL, offsetof(cofi_store_info, mean)},
    {"deviation", AS_REAL, offsetof(cofi_store_info, deviation)},
    {"min", AS_REAL, offsetof(cofi_store_info, min)},
    {"max", AS_REAL, offsetof(cofi_store_info, max)},
    {0},
};

const field model_info_keys[] = {
    {"store", AS_FIELDS, offsetof(cofi_info, store), .fields = store_info_keys},
    {"settings", AS_FIELDS, offsetof(cofi_info, settings), .fields = settings_keys},
    {"device", AS_CHOICE, offsetof(cofi_info, device), cofi_device_names},
    {"epochs_done", AS_INT, offsetof(cofi_info, epochs_done)},
    {"best_epoch", AS_INT, offsetof(cofi_info, best_epoch)},
    {"noise", AS_REAL, offsetof(cofi_info, noise)},
    {"complete", AS_FLAG, offsetof(cofi_info, complete)},
    {"being_replaced", AS_FLAG, offsetof(cofi_info, being_replaced)},
    {"digest", AS_CHARS, offsetof(cofi_info, digest)},
    {0},
};

const field metrics_keys[] = {
    {"ratings", AS_LONG, offsetof(cofi_metrics, all.ratings)},
    {"seen", AS_LONG, offsetof(cofi_metrics, seen.ratings)},
    {"unseen_user", AS_LONG, offsetof(cofi_metrics, unseen_user.ratings)},
    {"unseen_item", AS_LONG, offsetof(cofi_metrics, unseen_item.ratings)},
    {"trained_on", AS_LONG, offsetof(cofi_metrics, trained_on)},
    {"rmse", AS_REAL, offsetof(cofi_metrics, all.rmse)},
    {"mae", AS_REAL, offsetof(cofi_metrics, all.mae)},
    {"log_loss", AS_REAL, offsetof(cofi_metrics, all.log_loss)},
    {"accuracy", AS_REAL, offsetof(cofi_metrics, all.accuracy)},
    {"mean_rmse", AS_REAL, offsetof(cofi_metrics, by_mean.rmse)},
    {"mean_mae", AS_REAL, offsetof(cofi_metrics, by_mean.mae)},
    {"mean_log_loss", AS_REAL, offsetof(cofi_metrics, by_mean.log_loss)},
    {"bias_rmse", AS_REAL, offsetof(cofi_metrics, by_biases.rmse)},
    {"bias_mae", AS_REAL, offsetof(cofi_metrics, by_biases.mae)},
    {"bias_log_loss", AS_REAL, offsetof(cofi_metrics, by_biases.log_loss)},
    {"seen_rmse", AS_REAL, offsetof(cofi_metrics, seen.rmse)},
    {"unseen_user_rmse", AS_REAL, offsetof(cofi_metrics, unseen_user.rmse)},
    {"unseen_item_rmse", AS_REAL, offsetof(cofi_metrics, unseen_item.rmse)},
    {"top", AS_INT, offsetof(cofi_metrics, top)},
    {"ranked_users", AS_LONG, offsetof(cofi_metrics, ranked_users)},
    {"recall", AS_REAL, offsetof(cofi_metrics, ranking.recall)},
    {"precision", AS_REAL, offsetof(cofi_metrics, ranking.precision)},
    {"ndcg", AS_REAL, offsetof(cofi_metrics, ranking.ndcg)},
    {"map", AS_REAL, offsetof(cofi_metrics, ranking.map)},
    {"hit_rate", AS_REAL, offsetof(cofi_metrics, ranking.hit_rate)},
    {"coverage", AS_REAL, offsetof(cofi_metrics, ranking.coverage)},
    {"popular_recall", AS_REAL, offsetof(cofi_metrics, popular.recall)},
    {"popular_precision", AS_REAL, offsetof(cofi_metrics, popular.precision)},
    {"popular_ndcg", AS_REAL, offsetof(cofi_metrics, popular.ndcg)},
    {"popular_map", AS_REAL, offsetof(cofi_metrics, popular.map)},
    {"popular_hit_rate", AS_REAL, offsetof(cofi_metrics, popular.hit_rate)},
    {"popular_coverage", AS_REAL, offsetof(cofi_metrics, popular.coverage)},
    {0},
};

const field cost_result_keys[] = {
    {"cost", AS_REAL, offsetof(cofi_cost_result, cost)},
    {"gradient_norm", AS_REAL, offsetof(cofi_cost_result, gradient_norm)},
    {0},
};

const field split_summary_keys[] = {
    {"train_rows", AS_LONG, offsetof(cofi_split_summary, train_rows)},
    {"test_rows", AS_LONG, offsetof(cofi_split_summary, test_rows)},
    {"unrated", AS_LONG, offsetof(cofi_split_summary, unrated)},
    {"bad_rows", AS_LONG, offsetof(cofi_split_summary, bad_rows)},
    {0},
};

const field verified_keys[] = {
    {"files", AS_LONG, offsetof(cofi_verified, files)},
    {"bytes", AS_LONG, offsetof(cofi_verified, bytes)},
    {0},
};
