#include "train/training.h"

#include "base/arithmetic.h"
#include "input/inputs.h"
#include "model/settings.h"
#include "store/convert.h"
#include "train/mpi/executor.h"
#include "train/validation_pack.h"

#include <float.h>
#include <math.h>

cofi_train_options cofi_train_defaults(void)
{
    return (cofi_train_options){.settings = {.seed = 1,
                                             .learning_rate = NAN,
                                             .tolerance = NAN,
                                             .lambda = NAN,
                                             .lambda_per_rating = NAN,
                                             .lambda_bias = NAN,
                                             .init_std = NAN,
                                             .confidence = NAN},
                                .run.checkpoint_every = NAN};
}

/* A model that can answer queries keeps doing so until the new run is complete. */
bool training_make_room(training *training, bool force, cofi_error *error)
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

checkpoint_interval interval_of(const cofi_run_options *options)
{
    /* The manifest has no infinity. */
    return isnan(options->checkpoint_every)
               ? (checkpoint_interval){0}
               : (checkpoint_interval){true, fmin(options->checkpoint_every, DBL_MAX)};
}

run_record run_for(const cofi_run_options *options)
{
    return (run_record){.written_by = COFI_VERSION,
                        .device = device_or_cpu(options->device),
                        .memory = smaller(options->runtime.memory, INT64_MAX),
                        .interval = interval_of(options)};
}

bool training_take_validation(training *training, const cofi_input *ratings, cofi_error *error)
{
    const cofi_settings *settings = &training->run->settings;
    training->store->holdout = holdout_for(settings->holdout, settings->fold, settings->seed);
    return (!input_is_given(ratings) && settings->holdout == 0) ||
           validation_write(training->store, input_is_given(ratings) ? ratings : NULL,
                            solver_is(settings, IMPLICIT) ? READ_ANY : READ_RATINGS, &training->job,
                            training->folder, &training->run->validation, error);
}

/* The model gets a store of its own, so that it resumes and answers wherever it is moved. */
static bool take_ratings(training *training, const cofi_input *ratings, bool validates,
                         cofi_error *error)
{
    if (!input_is_store(ratings))
        return convert_into(training->folder, ratings, &training->job, &training->run->store,
                            error);
    /* The options for text may still be meant for the validation ratings. */
    bool for_text = ratings->user_column || ratings->item_column || ratings->rating_column ||
                    ratings->separator || ratings->encoding || ratings->missing || ratings->wide ||
                    ratings->transpose || ratings->skip_bad_rows;
    if (ratings->names || ratings->time_column || ratings->time_format || ratings->values ||
        ratings->duplicates != COFI_DUPLICATES_USUAL || (for_text && !validates))
        return fail(error, COFI_BAD_ARGUMENT,
                    "%s is already converted: options for reading ratings go with cofi convert",
                    ratings->path);
    folder_keep_as_private_as(training->folder, ratings->path);
    store *given = store_open_path(ratings->path, error);
    bool ok = given && store_share(given, training->folder, &training->run->store, error);
    store_close(given);
    return ok;
}

static bool take_given_rows(training *training, const char *path, given_rows *given,
                            cofi_error *error)
{
    cofi_settings *settings = &training->run->settings;
    side frozen = is_frozen(settings, USERS) ? USERS : ITEMS;
    if (!path)
        return settings->freeze == COFI_FREEZE_NONE ||
               fail(error, COFI_BAD_ARGUMENT, "--freeze needs --init, for the rows that it keeps");
    if (!given_rows_open(given, path, frozen, &training->job, error) ||
        !given_rows_settle(given, settings, error))
        return false;
    return !is_frozen(settings, frozen) || given->shape.has[frozen] ||
           fail(error, COFI_BAD_INPUT, "%s has no rows of %s to freeze", path, side_name(frozen));
}

static void explain_solver(const training *training, const cofi_settings *asked)
{
    bool was_chosen = asked->solver == COFI_SOLVER_USUAL;
    const cofi_store_info *ratings = &training->run->store.info;
    bool is_implicit = solver_is(&training->run->settings, IMPLICIT);
    if (is_implicit && was_chosen && ratings->counts)
        job_notice(&training->job, "these are interactions or counts, and not ratings, so the "
                                   "solver is ials (--solver sgd predicts the values)");
    else if (was_chosen && asked->confidence > 0)
        job_notice(&training->job, "--confidence is for implicit feedback, so the solver is ials");
    else if (!is_implicit && ratings->min == ratings->max)
        job_notice(&training->job,
                   "every rating is %g, so that is all there is to learn: --solver ials learns "
                   "from implicit feedback",
                   ratings->min);
    else if (!is_implicit && was_chosen && ratings->counts)
        job_notice(&training->job, "these look like counts, which suit --solver ials, but that "
                                   "does not take the options given");
}

static bool plan_run(training *training, const cofi_input *ratings,
                     const cofi_train_options *options, given_rows *given, cofi_error *error)
{
    run_record *run = training->run;
    *run = run_for(&options->run);
    run->settings = options->settings;
    if (!inputs_check_paths(&options->validation, error) ||
        !take_given_rows(training, options->init, given, error))
        return false;
    training->job.held += given->shape.memory;
    if (!settings_check(&run->settings, error) ||
        !take_ratings(training, ratings, input_is_given(&options->validation), error) ||
        !training_open_store(training, error) ||
        !settings_fill_defaults(&run->settings, &run->store.info, error))
        return false;
    sgd_plan(run, options, given->model);
    run->first_plan = run->settings.epochs;
    explain_solver(training, &options->settings);
    return training_take_validation(training, &options->validation, error);
}

static bool check_validation(const cofi_train_options *options, cofi_error *error)
{
    int sources = input_is_given(&options->validation) + (options->settings.holdout > 0);
    return sources == 1 || (sources == 0 && options->settings.patience == 0) ||
           fail(error, COFI_BAD_ARGUMENT,
                sources ? "give --validate or --holdout, and not both"
                        : "--patience needs --validate or --holdout");
}

static bool set_out(training *training, const cofi_input *ratings,
                    const cofi_train_options *options, cofi_error *error)
{
    given_rows given = {0};
    bool ok = plan_run(training, ratings, options, &given, error) &&
              (options->init ? training_open_from(training, &given, error)
                             : training_open_workspace(training, error));
    given_rows_close(&given);
    return ok && training_commit(training, error) &&
           (options->init || training_start(training, error));
}

cofi_status cofi_train(const cofi_input *ratings, const char *path,
                       const cofi_train_options *options, cofi_model **model, cofi_error *error)
{
    training training = {.options = options->run};
    bool ok = settings_check(&options->settings, error) && check_validation(options, error) &&
              kernel_check(options->settings.kernel, error) &&
              device_check(options->run.device, error) &&
              (!options->run.team || mpi_check(&options->settings, options->run.device, error)) &&
              training_begin(&training, path, error) &&
              training_make_room(&training, options->force, error) &&
              set_out(&training, ratings, options, error) && training_finish(&training, error);
    return training_end(&training, ok, path, model, error);
}
