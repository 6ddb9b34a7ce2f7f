/* The keys of results. */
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
    {"bytes_read", AS_LONG, offsetof(cofi_epoch, bytes_read)},
    {"bytes_written", AS_LONG, offsetof(cofi_epoch, bytes_written)},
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

const field cost_result_keys[] = {
    {"cost", AS_REAL, offsetof(cofi_cost_result, cost)},
    {"gradient_norm", AS_REAL, offsetof(cofi_cost_result, gradient_norm)},
    {0},
};

const field split_summary_keys[] = {
    {"train", AS_LONG, offsetof(cofi_split_summary, train_rows)},
    {"test", AS_LONG, offsetof(cofi_split_summary, test_rows)},
    {"unrated", AS_LONG, offsetof(cofi_split_summary, unrated)},
    {"bad_rows", AS_LONG, offsetof(cofi_split_summary, bad_rows)},
    {0},
};

const field split_unseen_keys[] = {
    {"summary", AS_FIELDS, 0, .fields = split_summary_keys},
    {"unseen_users", AS_LONG, offsetof(cofi_split_summary, unseen_users)},
    {"unseen_items", AS_LONG, offsetof(cofi_split_summary, unseen_items)},
    {0},
};

const field verified_keys[] = {
    {"files", AS_LONG, offsetof(cofi_verified, files)},
    {"bytes", AS_LONG, offsetof(cofi_verified, bytes)},
    {0},
};
