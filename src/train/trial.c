#include "train/trial.h"

#include "model/settings.h"

static bool pass_on_cancelling(void *context, const cofi_progress *progress)
{
    (void)progress;
    const cofi_runtime *runtime = context;
    return !runtime->on_progress ||
           runtime->on_progress(runtime->context, &(cofi_progress){"tuning", "runs"});
}

bool trial_run(trials *trials, cofi_settings *settings, double *figure, cofi_error *error)
{
    store store = *trials->store; /* with a holdout of its own */
    cofi_runtime callers = trials->job->runtime;
    training training = {*trials->job,
                         {.device = trials->device},
                         trials->folder,
                         .is_trial = true,
                         .store = &store};
    run_record *run = training.run = &training.record.current;
    training.job.runtime =
        (cofi_runtime){callers.threads, callers.memory, pass_on_cancelling, NULL, &callers};
    training.job.held += store_memory(&store);
    *run = run_for(&training.options);
    run->store = store.record;
    run->settings = *settings;
    run->validation = trials->folds[settings->fold];

    cofi_epoch last = {.validation = NAN};
    bool ok =
        settings_fill_defaults(&run->settings, &run->store.info, error) &&
        (run->validation.file[0] || training_take_validation(&training, &(cofi_input){0}, error));
    if (ok)
        sgd_plan(run, &(cofi_train_options){*settings}, NULL);
    run->first_plan = run->settings.epochs;
    trials->folds[settings->fold] = run->validation;
    ok = ok && training_open_workspace(&training, error) && training_start(&training, error) &&
         training_finish(&training, error) &&
         validation_measure(training.validation, &training.workspace, &last, error);
    *settings = run->settings;
    *figure = last.validation;
    training_release(&training);
    return ok || error->status == COFI_DIVERGED;
}
