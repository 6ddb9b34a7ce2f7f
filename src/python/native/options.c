/* The keywords, named as the program's options are. */
#include "keywords.h"

const field runtime_keys[] = {
    {"threads", AS_COUNT, offsetof(cofi_runtime, threads)},
    {"memory", AS_LONG, offsetof(cofi_runtime, memory)},
    {0},
};

const field reading_keys[] = {
    {"user_column", AS_TEXT, offsetof(cofi_input, user_column)},
    {"item_column", AS_TEXT, offsetof(cofi_input, item_column)},
    {"rating_column", AS_TEXT, offsetof(cofi_input, rating_column)},
    {"time_column", AS_TEXT, offsetof(cofi_input, time_column)},
    {"time_format", AS_TEXT, offsetof(cofi_input, time_format)},
    {"separator", AS_TEXT, offsetof(cofi_input, separator)},
    {"encoding", AS_TEXT, offsetof(cofi_input, encoding)},
    {"missing", AS_TEXT, offsetof(cofi_input, missing)},
    {"wide", AS_FLAG, offsetof(cofi_input, wide)},
    {"transpose", AS_FLAG, offsetof(cofi_input, transpose)},
    {"skip_bad_rows", AS_FLAG, offsetof(cofi_input, skip_bad_rows)},
    {"max_bad_rows", AS_REAL, offsetof(cofi_input, most_bad_percent)},
    {"values", AS_CHOICE, offsetof(cofi_input, values), cofi_values_names},
    {"duplicates", AS_CHOICE, offsetof(cofi_input, duplicates), cofi_duplicates_names},
    {"names", AS_TEXT, offsetof(cofi_input, names)},
    {0},
};

const field settings_keys[] = {
    {"solver", AS_CHOICE, offsetof(cofi_settings, solver), cofi_solver_names},
    {"model", AS_CHOICE, offsetof(cofi_settings, model), cofi_model_kind_names},
    {"rank", AS_COUNT, offsetof(cofi_settings, rank)},
    {"epochs", AS_COUNT, offsetof(cofi_settings, epochs)},
    {"seed", AS_LONG, offsetof(cofi_settings, seed)},
    {"learning_rate", AS_REAL, offsetof(cofi_settings, learning_rate)},
    {"tolerance", AS_REAL, offsetof(cofi_settings, tolerance)},
    {"lambda_", AS_REAL, offsetof(cofi_settings, lambda)},
    {"lambda_per_rating", AS_REAL, offsetof(cofi_settings, lambda_per_rating)},
    {"lambda_bias", AS_REAL, offsetof(cofi_settings, lambda_bias)},
    {"init_std", AS_REAL, offsetof(cofi_settings, init_std)},
    {"confidence", AS_REAL, offsetof(cofi_settings, confidence)},
    {"loss", AS_CHOICE, offsetof(cofi_settings, loss), cofi_loss_names},
    {"nonnegative", AS_FLAG, offsetof(cofi_settings, nonnegative)},
    {"holdout", AS_REAL, offsetof(cofi_settings, holdout)},
    {"fold", AS_INT, offsetof(cofi_settings, fold)},
    {"patience", AS_INT, offsetof(cofi_settings, patience)},
    {"freeze", AS_CHOICE, offsetof(cofi_settings, freeze), cofi_freeze_names},
    {"schedule", AS_CHOICE, offsetof(cofi_settings, schedule), cofi_schedule_names},
    {"kernel", AS_CHOICE, offsetof(cofi_settings, kernel), cofi_kernel_names},
    {0},
};

static const field device_keys[] = {
    {"device", AS_CHOICE, offsetof(cofi_device, kind), cofi_device_names},
    {"device_memory", AS_LONG, offsetof(cofi_device, memory)},
    {0},
};

const field run_keys[] = {
    {"device", AS_FIELDS, offsetof(cofi_run_options, device), .fields = device_keys},
    {"checkpoint_every", AS_REAL, offsetof(cofi_run_options, checkpoint_every)},
    {0},
};

const field train_keys[] = {
    {"settings", AS_FIELDS, offsetof(cofi_train_options, settings), .fields = settings_keys},
    {"init", AS_TEXT, offsetof(cofi_train_options, init)},
    {"force", AS_FLAG, offsetof(cofi_train_options, force)},
    {"run", AS_FIELDS, offsetof(cofi_train_options, run), .fields = run_keys},
    {0},
};

const field update_keys[] = {
    {"remove_users", AS_IDS, offsetof(cofi_update_options, remove_users)},
    {"remove_items", AS_IDS, offsetof(cofi_update_options, remove_items)},
    {"epochs", AS_COUNT, offsetof(cofi_update_options, epochs)},
    {"force", AS_FLAG, offsetof(cofi_update_options, force)},
    {"run", AS_FIELDS, offsetof(cofi_update_options, run), .fields = run_keys},
    {0},
};

const field convert_keys[] = {
    {"force", AS_FLAG, offsetof(cofi_convert_options, force)},
    {0},
};

const field tune_keys[] = {
    {"settings", AS_FIELDS, offsetof(cofi_tune_options, settings), .fields = settings_keys},
    {"folds", AS_COUNT, offsetof(cofi_tune_options, folds)},
    {"trials", AS_COUNT, offsetof(cofi_tune_options, trials)},
    {0},
};

const field cost_keys[] = {
    {"model", AS_CHOICE, offsetof(cofi_cost_options, model), cofi_model_kind_names},
    {"lambda_", AS_REAL, offsetof(cofi_cost_options, lambda)},
    {"lambda_per_rating", AS_REAL, offsetof(cofi_cost_options, lambda_per_rating)},
    {"lambda_bias", AS_REAL, offsetof(cofi_cost_options, lambda_bias)},
    {"device", AS_FIELDS, offsetof(cofi_cost_options, device), .fields = device_keys},
    {0},
};

const field split_keys[] = {
    {"by", AS_CHOICE, offsetof(cofi_split_options, by), cofi_split_order_names},
    {"test_fraction", AS_REAL, offsetof(cofi_split_options, test_fraction)},
    {"leave_out", AS_COUNT, offsetof(cofi_split_options, leave_out)},
    {"after", AS_TEXT, offsetof(cofi_split_options, after)},
    {"seed", AS_LONG, offsetof(cofi_split_options, seed)},
    {0},
};

const field eval_keys[] = {
    {"no_baselines", AS_FLAG, offsetof(cofi_eval_options, no_baselines)},
    {"top", AS_COUNT, offsetof(cofi_eval_options, top)},
    {"relevant_from", AS_REAL, offsetof(cofi_eval_options, relevant_from)},
    {"candidates", AS_TEXT, offsetof(cofi_eval_options, candidates)},
    {"popularity", AS_REAL, offsetof(cofi_eval_options, popularity)},
    {0},
};

static const field list_keys[] = {
    {"n", AS_COUNT, offsetof(cofi_list_options, length)},
    {"min_ratings", AS_INT, offsetof(cofi_list_options, least_ratings)},
    {"allow", AS_IDS, offsetof(cofi_list_options, allow)},
    {"deny", AS_IDS, offsetof(cofi_list_options, deny)},
    {0},
};

const field recommend_keys[] = {
    {"list", AS_FIELDS, offsetof(cofi_recommend_options, list), .fields = list_keys},
    {"include_seen", AS_FLAG, offsetof(cofi_recommend_options, include_seen)},
    {"popularity", AS_REAL, offsetof(cofi_recommend_options, popularity)},
    {0},
};

const field similar_keys[] = {
    {"list", AS_FIELDS, offsetof(cofi_similar_options, list), .fields = list_keys},
    {"of_users", AS_FLAG, offsetof(cofi_similar_options, of_users)},
    {"shrink", AS_REAL, offsetof(cofi_similar_options, shrink)},
    {0},
};

const field export_keys[] = {
    {"format", AS_CHOICE, offsetof(cofi_export_options, format), cofi_export_format_names},
    {"predictions", AS_FLAG, offsetof(cofi_export_options, predictions)},
    {0},
};
