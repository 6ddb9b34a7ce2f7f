#include "train/training.h"

#include "base/machine.h"
#include "model/checkpoint.h"
#include "model/settings.h"
#include "sweep/implicit_fit.h"
#include "sweep/normal_equations.h"
#include "train/mpi/team.h"
#include "train/patience.h"

#include <math.h>

enum { MOST_HALVINGS = 40 };

/* By default, checkpoints are this far apart and take at most this share of the time. */
static const double least_interval = 30, checkpoint_share = 0.02;
static const double assumed_bytes_per_second = 200e6; /* until a checkpoint has been timed */

static const cofi_epoch fresh_epoch = {
    .train_rmse = NAN, .cost = NAN, .validation_rmse = NAN, .validation = NAN};

typedef struct {
    double last_saved, save_seconds;
    cofi_epoch epoch; /* the one under way */
} timing;

const solver *solver_for(const cofi_settings *settings)
{
    static const solver solvers[] = {
        [COFI_SOLVER_USUAL] = {sgd_advance, 1, 1},
        [COFI_SOLVER_SGD] = {sgd_advance, 1, 1},
        [COFI_SOLVER_GD] = {full_batch_advance, LAST_GRADIENT + 1, DIRECTION + 1},
        [COFI_SOLVER_CG] = {full_batch_advance, LAST_GRADIENT + 1, DIRECTION + 1},
        [COFI_SOLVER_ALS] = {als_advance, 1, 1, normal_equations_bytes},
        [COFI_SOLVER_BAYES] = {bayes_advance, SCRATCH + 1, HINTS + 1, bayes_state_bytes},
        [COFI_SOLVER_IALS] = {ials_advance, 1, 1, implicit_state_bytes},
        [COFI_SOLVER_BPR] = {sgd_advance, 1, 1},
    };
    return &solvers[settings->solver];
}

bool training_commit(training *training, cofi_error *error)
{
    return folder_commit(training->folder, model_record_to_json(&training->record), error);
}

/*
 * A random start lies near a saddle, where gains are small because they have yet to begin. And cg
 * may lose an epoch to a stale direction, so it gets a second chance.
 */
void training_judge_cost(training *training, double before)
{
    const run_record *run = training->run;
    run_state *state = &training->state;
    bool gains = fabs(before - state->cost) >= run->settings.tolerance * before;
    state->has_gained |= checkpoint_exists(&run->origin) || (gains && state->epoch > 1);
    state->idle_epochs = gains ? 0 : state->idle_epochs + state->has_gained;
    state->converged =
        state->cost == 0 || state->idle_epochs > (run->settings.solver == COFI_SOLVER_CG);
}

static bool is_finished(const training *training)
{
    return state_is_final(&training->state, &training->run->settings);
}

bool training_save(training *training, checkpoint *written, cofi_error *error)
{
    const run_record *run = training->run;
    *written = (checkpoint){.state = training->state};
    written->state.has_planes &= !is_finished(training);
    written->planes = written->state.has_planes ? (int)solver_for(&run->settings)->kept_planes : 1;
    if (run->settings.patience && training->state.best_epoch > 0 && !is_finished(training))
        written->planes = (int)training->workspace.factors->shape.planes;
    return workspace_settle(&training->workspace, 0, error) &&
           checkpoint_write(training->workspace.factors,
                            settings_mean(&run->settings, &run->store.info), &training->curve,
                            training->folder, training->workspace.threads, written, error);
}

static bool save(training *training, timing *timing, cofi_error *error)
{
    run_record *run = training->run;
    checkpoint written;
    double began = machine_seconds();
    if (training->is_trial)
        return true;
    if (!training_save(training, &written, error))
        return false;
    if (is_finished(training) && checkpoint_exists(&run->origin))
        run->origin = written; /* for an extension, at no cost in space */
    run->checkpoints[PREVIOUS] = is_finished(training) ? (checkpoint){0} : run->checkpoints[NEWEST];
    run->checkpoints[NEWEST] = written;
    if (is_finished(training) && run == &training->record.next) {
        training->record = (model_record){.current = *run};
        training->run = &training->record.current;
    }
    bool ok = training_commit(training, error);
    timing->last_saved = machine_seconds();
    timing->save_seconds = timing->last_saved - began;
    return ok;
}

static bool checkpoint_is_due(const training *training, const timing *timing)
{
    double interval = training->options.checkpoint_every;
    if (interval == 0)
        return training->state.position == 0;
    if (isnan(interval))
        interval = fmax(least_interval, timing->save_seconds / checkpoint_share);
    return machine_seconds() - timing->last_saved >= interval;
}

/* Never from a checkpoint: the clock chose those, and it must not decide the model. */
static bool restart(training *training, cofi_error *error)
{
    if (training->run->settings.learning_rate == 0 || ++training->state.halvings > MOST_HALVINGS)
        return fail(error, COFI_DIVERGED,
                    "training diverges at any learning rate: try a smaller --init-std");
    job_notice(&training->job, "training diverged: starting again with the learning rate at %.3g",
               ldexp(training->run->settings.learning_rate, -training->state.halvings));
    return training_start(training, error);
}

static bool report_epoch(training *training, cofi_epoch *epoch, cofi_error *error)
{
    const cofi_settings *settings = &training->run->settings;
    epoch->epoch = training->state.epoch;
    epoch->epochs = settings->epochs;
    if (training->validation && !training->is_trial &&
        !(validation_measure(training->validation, &training->workspace, epoch, error) &&
          (!settings->patience || patience_judge(training, epoch->validation, error))))
        return false;
    curve_point point = {(float)epoch->train_rmse, (float)epoch->validation, (float)epoch->cost};
    if (epoch->epoch <= CURVE_EPOCHS &&
        !buffer_append(&training->curve, &point, sizeof point, error))
        return false;
    epoch->bytes_moved = team_take_bytes_moved(training->options.team);
    if (training->options.on_epoch)
        training->options.on_epoch(training->job.runtime.context, epoch);
    *epoch = fresh_epoch;
    return true;
}

static bool wants_more(const training *training, cofi_error *error)
{
    double ratings = (double)training->store->record.info.ratings;
    double part = (double)training->state.position / (double)epoch_positions(training->run);
    cofi_progress progress = {"training", "ratings",
                              (uint64_t)((training->state.epoch + part) * ratings),
                              (uint64_t)(training->run->settings.epochs * ratings)};
    return job_progress(&training->job, progress, error) &&
           !team_wants_to_stop(training->options.team);
}

/* One stretch of work and what follows it. Whatever finds a divergence fails with COFI_DIVERGED. */
static bool take_step(training *training, timing *timing, cofi_error *error)
{
    double began = machine_seconds();
    traffic before = factors_traffic(training->workspace.factors);
    if (!solver_for(&training->run->settings)->advance(training, &timing->epoch, error))
        return false;
    timing->epoch.seconds += machine_seconds() - began;
    traffic moved = traffic_since(before, factors_traffic(training->workspace.factors));
    timing->epoch.bytes_read += moved.read;
    timing->epoch.bytes_written += moved.written;
    if (training->state.position == 0 && !report_epoch(training, &timing->epoch, error))
        return false;

    bool stopping = !wants_more(training, error) && !is_finished(training);
    if (stopping && training->is_trial)
        return false;
    if (!stopping)
        return !(is_finished(training) || checkpoint_is_due(training, timing)) ||
               save(training, timing, error);
    const char *path = folder_file(training->folder)->path;
    return save(training, timing, error) &&
           fail(error, COFI_CANCELLED,
                "stopped with %d of %d epochs saved: cofi resume %s carries on",
                training->state.epoch, training->run->settings.epochs, path);
}

bool training_finish(training *training, cofi_error *error)
{
    double bytes = (double)shape_capacity(training->workspace.factors->shape, SIZE_MAX, SIZE_MAX);
    timing timing = {machine_seconds(), bytes / assumed_bytes_per_second, fresh_epoch};
    while (!is_finished(training)) {
        if (take_step(training, &timing, error))
            continue;
        if (error->status != COFI_DIVERGED || !restart(training, error))
            return false;
        timing.epoch = fresh_epoch;
    }
    return true;
}
