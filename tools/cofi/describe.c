#include "describe.h"

void describe_store(results *out, const cofi_store_info *store)
{
    const value values[] = {
        TEXT("type", "store"),
        WHOLE("users", store->users),
        WHOLE("items", store->items),
        WHOLE("ratings", store->ratings),
        WHOLE("duplicates", store->duplicates),
        WHOLE("unrated", store->unrated),
        WHOLE("bad_rows", store->bad_rows),
        WHOLE("titles", store->titles),
        FLAG("counts", store->counts),
        REAL("mean", store->mean),
        REAL("deviation", store->deviation),
        FLOAT("min", store->min),
        FLOAT("max", store->max),
        WHOLE("user_blocks", store->user_blocks),
        WHOLE("item_blocks", store->item_blocks),
        WHOLE("csr_bytes", store->csr_bytes),
        WHOLE("csc_bytes", store->csc_bytes),
        WHOLE("id_bytes", store->id_bytes),
        {0},
    };
    results_record(out, values);
}

void describe_model(results *out, const cofi_info *model)
{
    const cofi_settings *settings = &model->settings;
    const value values[] = {
        TEXT("type", "model"),
        TEXT("solver", cofi_solver_names()[settings->solver]),
        TEXT("model", cofi_model_kind_names()[settings->model]),
        WHOLE("rank", settings->rank),
        WHOLE("epochs", settings->epochs),
        WHOLE("epochs_done", model->epochs_done),
        FLAG("complete", model->complete),
        FLAG("being_replaced", model->being_replaced),
        TEXT("digest", model->digest),
        WHOLE("users", model->store.users),
        WHOLE("items", model->store.items),
        WHOLE("ratings", model->store.ratings),
        REAL("mean", model->store.mean),
        WHOLE("seed", settings->seed),
        REAL("learning_rate", settings->learning_rate),
        REAL("tolerance", settings->tolerance),
        REAL("lambda", settings->lambda),
        REAL("lambda_per_rating", settings->lambda_per_rating),
        REAL("lambda_bias", settings->lambda_bias),
        REAL("init_std", settings->init_std),
        REAL("noise", model->noise),
        REAL("confidence", settings->confidence),
        TEXT("loss", cofi_loss_names()[settings->loss]),
        FLAG("nonnegative", settings->nonnegative),
        REAL("holdout", settings->holdout),
        WHOLE("patience", settings->patience),
        WHOLE("best_epoch", model->best_epoch),
        TEXT("freeze", cofi_freeze_names()[settings->freeze]),
        TEXT("schedule", cofi_schedule_names()[settings->schedule]),
        TEXT("kernel", cofi_kernel_names()[settings->kernel]),
        TEXT("device", cofi_device_names()[model->device]),
        {0},
    };
    results_record(out, values);
}
