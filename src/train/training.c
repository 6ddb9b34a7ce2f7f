#include "train/training.h"

#include "train/start.h"

bool training_begin(training *training, const char *path, cofi_error *error)
{
    if (training->options.checkpoint_every < 0)
        return fail(error, COFI_BAD_ARGUMENT, "--checkpoint-every must be at least 0");
    return job_begin(&training->job, &training->options.runtime, error) &&
           (training->folder = folder_open(path, FOLDER_MODEL, error));
}

bool training_open_store(training *training, cofi_error *error)
{
    training->store = store_open(folder_file(training->folder), &training->run->store, error);
    if (training->store)
        training->job.held += store_memory(training->store);
    return training->store;
}

bool training_open_workspace(training *training, cofi_error *error)
{
    const run_record *run = training->run;
    factor_shape shape = {training->store, run->settings.rank, solver_for(&run->settings)->planes};
    return (!run->validation.file[0] ||
            (training->validation =
                 pack_open(folder_file(training->folder), &run->validation, error))) &&
           workspace_open(&training->workspace, shape, run->settings.kernel, run->device,
                          &training->job, training->folder, error);
}

bool training_start(training *training, cofi_error *error)
{
    training->state =
        (run_state){.halvings = training->state.halvings, .decay_to = training->run->first_plan};
    return workspace_start(&training->workspace, &training->run->settings, error);
}

cofi_status training_end(training *training, bool ok, const char *path, cofi_model **model,
                         cofi_error *error)
{
    workspace_close(&training->workspace);
    pack_close(training->validation);
    store_close(training->store);
    if (model)
        *model = NULL;
    /* While the folder is still locked, so that this is the model that was trained. */
    ok = ok && (!model || cofi_model_open(path, &training->job.runtime, model, error) == COFI_OK);
    folder_close(training->folder);
    return status_of(ok, error);
}
