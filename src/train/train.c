/* cofi_train and cofi_resume: the two ways into the training loop. */
#include "train/training.h"

#include "base/arithmetic.h"
#include "model/checkpoint.h"
#include "model/settings.h"
#include "store/convert.h"
#include "train/validation.h"

#include <math.h>
#include <sys/stat.h>

cofi_train_options cofi_train_defaults(void)
{
    return (cofi_train_options){.settings = {.rank = 32,
                                             .epochs = 20,
                                             .seed = 1,
                                             .learning_rate = NAN,
                                             .lambda = NAN,
                                             .lambda_per_rating = NAN,
                                             .lambda_bias = NAN,
                                             .init_std = NAN},
                                .run.checkpoint_every = NAN};
}

static bool begin(training *training, const char *path, cofi_error *error)
{
    if (training->options.checkpoint_every < 0)
        return fail(error, COFI_BAD_ARGUMENT, "--checkpoint-every must be at least 0");
    return job_begin(&training->job, &training->options.runtime, error) &&
           (training->folder = folder_open(path, FOLDER_MODEL, error));
}

static cofi_status end(training *training, bool ok, const char *path, cofi_model **model,
                       cofi_error *error)
{
    /* While the folder is still locked, so that this is the model that was trained. */
    if (model)
        *model = NULL;
    ok = ok && (!model || cofi_model_open(path, &training->job.runtime, model, error) == COFI_OK);
    training_close(training);
    return status_of(ok, error);
}

static bool open_store(training *training, cofi_error *error)
{
    training->store = store_open(folder_file(training->folder), &training->run->store, error);
    if (training->store)
        training->job.held += store_memory(training->store);
    return training->store;
}

static bool open_validation(training *training, cofi_error *error)
{
    const pack_name *name = &training->run->validation;
    return !name->file[0] ||
           (training->validation = pack_open(folder_file(training->folder), name, error));
}

/* A model that can answer queries keeps doing so until the new run is complete. */
static bool make_room(training *training, bool force, cofi_error *error)
{
    const file *folder = folder_file(training->folder);
    json_t *manifest = folder_manifest(training->folder);
    model_record *record = &training->record;
    bool readable =
        manifest && model_record_from_json(folder, FOLDER_MODEL, manifest, record, error);
    if (!force && readable && (!run_is_complete(&record->current) || run_exists(&record->next)))
        return fail(
            error, COFI_EXISTS,
            "%s holds an unfinished run: cofi resume %s carries on, and --force starts again",
            folder->path, folder->path);
    if (!force && folder_was_taken(training->folder))
        return fail(error, COFI_EXISTS, "%s already exists (--force replaces it)", folder->path);

    bool keep = readable && checkpoint_exists(&record->current.checkpoints[NEWEST]);
    record->next = (run_record){0};
    training->run = keep ? &record->next : &record->current;
    return true;
}

/* The model gets a store of its own, so that it resumes and answers wherever it is moved. */
static bool take_ratings(training *training, const cofi_input *ratings, cofi_error *error)
{
    struct stat status;
    if (strcmp(ratings->path, "-") == 0 || stat(ratings->path, &status) != 0 ||
        !S_ISDIR(status.st_mode))
        return convert_into(training->folder, ratings, &training->job, &training->run->store,
                            error);
    store *given = store_open_path(ratings->path, error);
    bool ok = given && store_share(given, training->folder, &training->run->store, error);
    store_close(given);
    return ok;
}

static bool can_read(const cofi_input *input, cofi_error *error)
{
    struct stat status;
    return !input->path || strcmp(input->path, "-") == 0 || stat(input->path, &status) == 0 ||
           fail_errno(error, "cannot open %s", input->path);
}

static bool plan_run(training *training, const cofi_input *ratings,
                     const cofi_train_options *options, cofi_error *error)
{
    run_record *run = training->run;
    *run = (run_record){.written_by = COFI_VERSION,
                        .settings = options->settings,
                        .first_plan = options->settings.epochs,
                        .memory = smaller(options->run.runtime.memory, INT64_MAX)};
    if (!can_read(&options->validation, error) || !take_ratings(training, ratings, error) ||
        !open_store(training, error))
        return false;
    settings_fill_defaults(&run->settings, &run->store.info);
    if (run->store.info.min == run->store.info.max)
        job_notice(&training->job,
                   "every rating is %g, so that is all there is to learn: "
                   "data without stars needs an implicit-feedback method",
                   run->store.info.min);
    return !options->validation.path ||
           validation_write(training->store, &options->validation, &training->job, training->folder,
                            &run->validation, error);
}

static bool check_kernel(cofi_kernel kernel, cofi_error *error)
{
    return kernel == COFI_KERNEL_BEST || kernels_get(kernel) ||
           fail(error, COFI_UNSUPPORTED, "this processor cannot run the %s kernel",
                cofi_kernel_names()[kernel]);
}

cofi_status cofi_train(const cofi_input *ratings, const char *path,
                       const cofi_train_options *options, cofi_model **model, cofi_error *error)
{
    training training = {.options = options->run};
    bool ok = settings_check(&options->settings, error) &&
              check_kernel(options->settings.kernel, error) && begin(&training, path, error) &&
              make_room(&training, options->force, error) &&
              plan_run(&training, ratings, options, error) && open_validation(&training, error) &&
              workspace_open(&training, error) && training_commit(&training, error) &&
              training_start(&training, error) && training_finish(&training, error);
    return end(&training, ok, path, model, error);
}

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
    if (training->options.runtime.memory)
        run->memory = smaller(training->options.runtime.memory, INT64_MAX);
    else if (run->memory)
        training->job.runtime.memory = smaller(training->job.runtime.memory, run->memory);
    if (!kernels_get(run->settings.kernel)) {
        job_notice(&training->job,
                   "this processor lacks the run's %s kernel, so the last digits will differ",
                   cofi_kernel_names()[run->settings.kernel]);
        run->settings.kernel = kernels_best();
    }
    return settings_check(&run->settings, error);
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
    bool ok = saved && checkpoint_load(saved, training->factors, training->threads, error);
    pack_close(saved);
    if (which == PREVIOUS) {
        run->checkpoints[NEWEST] = run->checkpoints[PREVIOUS];
        run->checkpoints[PREVIOUS] = (checkpoint){0};
    }
    training->state = run->checkpoints[NEWEST].state;
    return ok;
}

static bool carry_on(training *training, cofi_error *error)
{
    if (run_is_complete(training->run)) {
        job_notice(&training->job, "%s has finished its %d epochs (--epochs N extends it to N)",
                   folder_file(training->folder)->path, training->run->settings.epochs);
        return true;
    }
    return open_store(training, error) && open_validation(training, error) &&
           workspace_open(training, error) && restore(training, error) &&
           training_commit(training, error) && training_finish(training, error);
}

cofi_status cofi_resume(const char *path, int epochs, const cofi_run_options *options,
                        cofi_model **model, cofi_error *error)
{
    training training = {.options = options ? *options : cofi_train_defaults().run};
    struct stat status;
    bool ok = (stat(path, &status) == 0 ||
               fail_errno(error, "nothing to resume (cofi train starts a run): %s", path)) &&
              begin(&training, path, error) && find_run(&training, epochs, error) &&
              carry_on(&training, error);
    return end(&training, ok, path, model, error);
}
