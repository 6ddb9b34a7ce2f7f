#include <cofi/inspect.h>

#include "model/record.h"

#include <math.h>

static void describe_model(const model_record *record, cofi_info *info)
{
    const run_record *run = &record->current;
    const checkpoint *newest = &run->checkpoints[NEWEST];
    *info = (cofi_info){.store = store_describe(&run->store),
                        .is_model = true,
                        .settings = run->settings,
                        .device = run->device.kind,
                        .epochs_done = newest->state.epoch,
                        .complete = run_is_complete(run),
                        .being_replaced = run_exists(&record->next)};
    info->settings.learning_rate = ldexp(run->settings.learning_rate, -newest->state.halvings);
    memcpy(info->digest, newest->digest, sizeof info->digest);
}

static bool describe(void *context, const file *folder, folder_kind kind, json_t *body,
                     cofi_error *error)
{
    cofi_info *info = context;
    model_record model;
    store_record store = {0};
    if (kind == FOLDER_MODEL) {
        bool ok = model_record_from_json(folder, kind, body, &model, error);
        if (ok)
            describe_model(&model, info);
        return ok;
    }
    if (!fields_from_json(store_record_fields, body, &store))
        return manifest_refuse(folder, error);
    *info = (cofi_info){.store = store_describe(&store)};
    return true;
}

cofi_status cofi_describe(const char *path, cofi_info *info, cofi_error *error)
{
    return status_of(manifest_use(path, describe, info, error), error);
}
