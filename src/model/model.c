#include "model/model.h"

#include "model/checkpoint.h"

typedef struct {
    job job;
    cofi_model *model;
} opening;

static bool open_current(void *context, const file *folder, folder_kind kind, json_t *body,
                         cofi_error *error)
{
    opening *opening = context;
    cofi_model *model = opening->model;
    model_record record;
    const run_record *run = &record.current;
    if (!model_record_from_json(folder, kind, body, &record, error))
        return false;
    if (!checkpoint_exists(&run->checkpoints[NEWEST]))
        return fail(
            error, COFI_BAD_INPUT,
            "%s has no checkpoint yet (if its training has stopped, cofi resume %s carries on)",
            folder->path, folder->path);
    int which;
    store_close(model->store);
    pack_close(model->validation);
    model->validation = NULL;
    model->settings = run->settings;
    model->store = store_open(folder, &run->store, error);
    if (!model->store ||
        (run->validation.file[0] &&
         !(model->validation = pack_open(folder, &run->validation, error))) ||
        !(model->factors =
              checkpoint_open(folder, body, run, model->store, &opening->job, &which, error)))
        return false;
    record.current.checkpoints[NEWEST] = run->checkpoints[which];
    model->info = model_record_describe(&record);
    if (!run_is_complete(run))
        job_notice(&opening->job,
                   "%s is unfinished: using its checkpoint, with %d of %d epochs done",
                   folder->path, run->checkpoints[which].state.epoch, run->settings.epochs);
    return true;
}

cofi_status cofi_model_open(const char *path, const cofi_runtime *runtime, cofi_model **model,
                            cofi_error *error)
{
    opening opening = {.model = allocate(1, sizeof(cofi_model), error)};
    bool ok = opening.model && job_begin(&opening.job, runtime, error) &&
              manifest_use(path, open_current, &opening, error);
    if (!ok)
        cofi_model_close(opening.model);
    *model = ok ? opening.model : NULL;
    return status_of(ok, error);
}

cofi_info cofi_model_describe(const cofi_model *model)
{
    return model->info;
}

const cofi_store *cofi_model_store(const cofi_model *model)
{
    return model->store;
}

void cofi_model_close(cofi_model *model)
{
    if (!model)
        return;
    pack_close(model->validation);
    pack_close(model->factors);
    store_close(model->store);
    free(model);
}
