#include <cofi/inspect.h>

#include "model/record.h"

static bool describe(void *context, const file *folder, folder_kind kind, json_t *body,
                     cofi_error *error)
{
    cofi_info *info = context;
    model_record model;
    store_record store = {0};
    if (kind == FOLDER_MODEL) {
        bool ok = model_record_from_json(folder, kind, body, &model, error);
        if (ok)
            *info = model_record_describe(&model);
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
