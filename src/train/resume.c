#include "train/training.h"

#include "base/arithmetic.h"
#include "model/checkpoint.h"
#include "model/settings.h"

#include <sys/stat.h>

static bool find_run(training *training, int epochs, cofi_error *error)
{
    const file *folder = folder_file(training->folder);
    model_record *record = &training->record;
    folder_kind kind;
    json_t *manifest = manifest_read(folder, &kind, error);
    bool ok = manifest && model_record_from_json(folder, kind, manifest, record, error);
    json_decref(manifest);
    if (!ok)
        return false;

    run_record *run = training->run = run_exists(&record->next) ? &record->next : &record->current;
    if (epochs != 0 && epochs < run->settings.epochs)
        return fail(error, COFI_BAD_ARGUMENT,
                    "--epochs is the new total, and %s already has %d planned", folder->path,
                    run->settings.epochs);
    run->settings.epochs = epochs ? epochs : run->settings.epochs;
    return settings_check(&run->settings, error);
}

/* A run keeps its budget, interval, kernel and device, unless it is given others or they are
 * missing. */
static bool fit_machine(training *training, cofi_error *error)
{
    run_record *run = training->run;
    cofi_device given = training->options.device;
    if (training->options.runtime.memory)
        run->memory = smaller(training->options.runtime.memory, INT64_MAX);
    else if (run->memory)
        training->job.runtime.memory = smaller(training->job.runtime.memory, run->memory);

    if (interval_of(&training->options).is_given)
        run->interval = interval_of(&training->options);
    else if (run->interval.is_given)
        training->options.checkpoint_every = run->interval.seconds;

    if (!kernels_get(run->settings.kernel)) {
        job_notice(&training->job,
                   "this processor lacks the run's %s kernel, so the last digits will differ",
                   cofi_kernel_names()[run->settings.kernel]);
        run->settings.kernel = kernels_best();
    }
    if (given.kind != COFI_DEVICE_USUAL || given.memory) {
        run->device = given;
        return device_check(given, error);
    }
    if (!device_check(run->device, error)) {
        job_notice(&training->job, "%s; carrying on with the CPU", error->message);
        run->device = (cofi_device){COFI_DEVICE_CPU};
    }
    return true;
}

/* Brings the live factors to the last intact checkpoint, and forgets any that is damaged. */
static bool restore(training *training, cofi_error *error)
{
    run_record *run = training->run;
    if (!checkpoint_exists(&run->checkpoints[NEWEST]))
        return training_start(training, error);
    int which;
    pack *saved = checkpoint_open(folder_file(training->folder), folder_manifest(training->folder),
                                  run, training->store, &training->job, &which, error);
    bool ok = saved && training_load(training, saved, run->checkpoints[which].state, error);
    pack_close(saved);
    if (which == PREVIOUS) {
        run->checkpoints[NEWEST] = run->checkpoints[PREVIOUS];
        run->checkpoints[PREVIOUS] = (checkpoint){0};
    }
    return ok;
}

static bool confirm_finished(const training *training, cofi_error *error)
{
    const file *folder = folder_file(training->folder);
    const checkpoint *last = &training->run->checkpoints[NEWEST];
    pack *saved = pack_open(folder, &last->factors, error);
    bool intact = saved && pack_verify(saved, error);
    pack_close(saved);
    if (intact)
        job_notice(&training->job, "%s has finished, after %d epochs (%s)", folder->path,
                   last->state.epoch,
                   last->state.converged ? "it has converged" : "--epochs N extends it to N");
    return intact;
}

static bool carry_on(training *training, cofi_error *error)
{
    if (run_is_complete(training->run))
        return confirm_finished(training, error);
    return fit_machine(training, error) && training_open_store(training, error) &&
           training_open_workspace(training, error) && restore(training, error) &&
           training_commit(training, error) && training_finish(training, error);
}

cofi_status cofi_resume(const char *path, int epochs, const cofi_run_options *options,
                        cofi_model **model, cofi_error *error)
{
    training training = {.options = options ? *options : cofi_train_defaults().run};
    struct stat status;
    bool ok = (stat(path, &status) == 0 ||
               fail_errno(error, "nothing to resume (cofi train starts a run): %s", path)) &&
              training_begin(&training, path, error) && find_run(&training, epochs, error) &&
              carry_on(&training, error);
    return training_end(&training, ok, path, model, error);
}
