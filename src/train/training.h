/* A run in progress. cofi_train and cofi_resume set one up, and the one loop finishes it. */
#ifndef TRAIN_TRAINING_H
#define TRAIN_TRAINING_H

#include "model/import.h"
#include "train/validation.h"

#include <cofi/train.h>

typedef struct {
    job job;
    cofi_run_options options;
    folder *folder;
    model_record record; /* as last committed, or about to be */
    run_record *run;     /* the one of the record's two that is being trained */
    run_state state;     /* of the live factors */
    buffer curve;        /* a curve_point for each epoch */
    bool is_trial;       /* which saves nothing, and validates nothing on the way */

    store *store;
    validation *validation; /* optional */
    workspace workspace;
} training;

/* In this order. `options` is set, and the rest is zeros. */
bool training_begin(training *training, const char *path, cofi_error *error);
bool training_open_store(training *training, cofi_error *error);
bool training_open_workspace(training *training, cofi_error *error);

/* For a new run: chooses which of the record's two it is, and gives its first contents. */
bool training_make_room(training *training, bool force, cofi_error *error);
run_record run_for(const cofi_run_options *options);
checkpoint_interval interval_of(const cofi_run_options *options);

/* For a new run whose store is open. Without a path, it takes the holdout, if there is one. */
bool training_take_validation(training *training, const cofi_input *ratings, cofi_error *error);

/* In place of opening the workspace: also starts from the given rows, and saves them as the run's
 * origin. */
bool training_open_from(training *training, const given_rows *given, cofi_error *error);

/* Puts the factors, and all of the state but its halvings, as they are before the first epoch. */
bool training_start(training *training, cofi_error *error);

/* Puts the factors and the state as a checkpoint has them. */
bool training_load(training *training, const pack *saved, run_state state, cofi_error *error);

/* Writes the live factors and their state, for a commit to name. */
bool training_save(training *training, checkpoint *written, cofi_error *error);

bool training_commit(training *training, cofi_error *error);

/* After an epoch of a solver that stops on its tolerance. */
void training_judge_cost(training *training, double before);

/* The loop: trains to the end, with validation, progress and checkpoints. */
bool training_finish(training *training, cofi_error *error);

/* Releases what was opened after the store. */
void training_release(training *training);

/* Releases everything, and opens the model if `ok` and `model` is not NULL. */
cofi_status training_end(training *training, bool ok, const char *path, cofi_model **model,
                         cofi_error *error);

/*
 * Does a stretch of work, after which a checkpoint can be taken. When that ends an epoch, it
 * leaves `state.position` at 0 and fills in the errors of `epoch`. It fails with COFI_DIVERGED
 * when the run should start again at a lower rate.
 */
typedef bool solver_advance(training *training, cofi_epoch *epoch, cofi_error *error);
solver_advance sgd_advance, full_batch_advance, als_advance, bayes_advance, ials_advance;

size_t bayes_state_bytes(int rank);

/* Once the defaults are filled in: revises those that sgd fits to the run. `from` may be NULL. */
void sgd_plan(run_record *run, const cofi_train_options *options, const cofi_model *from);

typedef struct {
    solver_advance *advance;
    size_t planes, kept_planes;    /* the second are those that a checkpoint needs */
    size_t (*row_state)(int rank); /* for one that sweeps */
} solver;

const solver *solver_for(const cofi_settings *settings);

#endif
