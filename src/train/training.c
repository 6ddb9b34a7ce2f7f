#include "train/training.h"

#include "base/arithmetic.h"
#include "model/checkpoint.h"
#include "model/settings.h"
#include "train/mpi/executor.h"
#include "train/mpi/team.h"
#include "train/patience.h"
#include "train/start.h"

#include <inttypes.h>

bool training_begin(training *training, const char *path, cofi_error *error)
{
    if (training->options.checkpoint_every < 0)
        return fail(error, COFI_BAD_ARGUMENT, "--checkpoint-every must be at least 0");
    if (!job_begin(&training->job, &training->options.runtime, error))
        return false;
    if (training->options.team)
        team_begin(training->options.team, &training->options.runtime, &training->job);
    return (training->folder = folder_open(path, FOLDER_MODEL, error));
}

bool training_open_store(training *training, cofi_error *error)
{
    training->store = store_open(folder_file(training->folder), &training->run->store, error);
    if (training->store)
        training->job.held += store_memory(training->store);
    return training->store;
}

/* What is held out is no part of the ratings that the solvers see. */
static bool open_validation(training *training, cofi_error *error)
{
    const run_record *run = training->run;
    const cofi_settings *settings = &run->settings;
    store *store = training->store;
    if (!run->validation.file[0])
        return true;
    training->validation =
        validation_open(pack_open(folder_file(training->folder), &run->validation, error), store,
                        settings, training->folder, &training->job, error);
    store->holdout = holdout_for(settings->holdout, settings->fold, settings->seed);
    if (training->validation && settings->holdout > 0)
        store->record.info.ratings -= validation_count(training->validation);
    return training->validation;
}

static bool check_device(const run_record *run, cofi_error *error)
{
    const cofi_settings *settings = &run->settings;
    return run->device.kind != COFI_DEVICE_CUDA ||
           (settings_allow(settings, "device cuda", true, SOLVER(SGD) | FULL_BATCH, error) &&
            ((!settings->nonnegative && settings->loss == COFI_LOSS_SQUARED &&
              settings->holdout == 0) ||
             fail(error, COFI_BAD_ARGUMENT,
                  "--device cuda takes no --loss, --nonnegative or --holdout")));
}

static bool prepare(training *training, workspace_request *request, cofi_error *error)
{
    const run_record *run = training->run;
    const cofi_settings *settings = &run->settings;
    const solver *solver = solver_for(settings);
    cofi_team *team = training->options.team;
    if ((team && !mpi_check(settings, run->device, error)) || !check_device(run, error) ||
        !open_validation(training, error))
        return false;
    size_t per_thread =
        larger(start_thread_memory(training->store, settings),
               training->validation ? validation_thread_memory(training->validation) : 0);
    *request = (workspace_request){
        {training->store, settings->rank, solver->planes + (settings->patience > 0)},
        settings,
        solver->row_state ? solver->row_state(settings->rank) : 0,
        run->device,
        training->folder,
        per_thread,
        team,
        &run->store,
        training->validation};
    return true;
}

bool training_open_workspace(training *training, cofi_error *error)
{
    workspace_request request;
    return prepare(training, &request, error) &&
           workspace_open(&training->workspace, request, &training->job, error);
}

static run_state first_state(const training *training)
{
    return (run_state){.decay_to = training->run->first_plan};
}

/* The biases of a side that learns make up for the change of mean, so predictions carry over. */
static import_rule rule_for(const training *training, const given_rows *given)
{
    const run_record *run = training->run;
    import_rule rule = {settings_learn_biases(&run->settings),
                        .damping = (float)run->update.damping, .noise = (float)run->update.noise,
                        .skips_unrated = run_is_update(run), .scratch = training->folder};
    if (given->shape.mean != 0)
        rule.shift[is_frozen(&run->settings, ITEMS) ? USERS : ITEMS] =
            (float)(given->shape.mean - settings_mean(&run->settings, &run->store.info));
    return rule;
}

bool training_open_from(training *training, const given_rows *given, cofi_error *error)
{
    run_record *run = training->run;
    workspace_request request;
    uint64_t matched[SIDES], rows[SIDES] = {run->store.info.users, run->store.info.items};
    if (!prepare(training, &request, error) ||
        !workspace_open_with(&training->workspace, request, given, rule_for(training, given),
                             &training->job, matched, error))
        return false;
    for (side side = USERS; side <= ITEMS; side++)
        if (is_frozen(&run->settings, side) && matched[side] < rows[side])
            job_notice(&training->job,
                       "%s lacks %" PRIu64 " of the %" PRIu64 " %s, whose factors stay 0",
                       given->path, rows[side] - matched[side], rows[side], side_name(side));
    training->state = first_state(training);
    return training_save(training, &run->origin, error);
}

bool training_load(training *training, const pack *saved, run_state state, cofi_error *error)
{
    const workspace *workspace = &training->workspace;
    bool lacks_best = training->run->settings.patience && state.best_epoch > 0 &&
                      saved_blocks(saved) < shape_blocks(workspace->factors->shape);
    training->state = state;
    return workspace_settle(workspace, ALL_PLANES, error) &&
           checkpoint_load(saved, workspace->factors, workspace->threads, error) &&
           checkpoint_read_curve(saved, &training->curve, error) &&
           (!lacks_best || patience_keep(training, error));
}

bool training_start(training *training, cofi_error *error)
{
    const run_record *run = training->run;
    bool is_given = checkpoint_exists(&run->origin);
    run_state state = is_given ? run->origin.state : first_state(training);
    state.halvings = training->state.halvings;
    if (!is_given) {
        training->state = state;
        training->curve.size = 0;
        return workspace_start(&training->workspace, &run->settings, error);
    }
    pack *saved = checkpoint_open_one(folder_file(training->folder), &run->origin,
                                      training->workspace.factors->shape, error);
    bool ok = saved && training_load(training, saved, state, error);
    pack_close(saved);
    return ok;
}

void training_release(training *training)
{
    workspace_close(&training->workspace);
    validation_close(training->validation);
    buffer_free(&training->curve);
}

cofi_status training_end(training *training, bool ok, const char *path, cofi_model **model,
                         cofi_error *error)
{
    training_release(training);
    store_close(training->store);
    if (model)
        *model = NULL;
    /* While the folder is still locked, so that this is the model that was trained. */
    ok = ok && (!model || cofi_model_open(path, &training->job.runtime, model, error) == COFI_OK);
    folder_close(training->folder);
    return status_of(ok, error);
}
