/* A run in progress, and the steps that the files of this folder take on it. */
#ifndef TRAIN_TRAINING_H
#define TRAIN_TRAINING_H

#include "base/job.h"
#include "model/record.h"
#include "train/executor.h"

#include <cofi/train.h>

typedef struct {
    job job;
    cofi_run_options options;
    folder *folder;
    model_record record; /* as last committed, or about to be */
    run_record *run;     /* the one of the record's two that is being trained */
    run_state state;     /* of the live factors */

    store *store;
    pack *validation; /* optional */
    int threads;
    factors *factors;
    executor *executor;
} training;

/* workspace.c: divides the budget, and opens the factors and the executor. */
bool workspace_open(training *training, cofi_error *error);
void training_close(training *training);

/* start.c: puts the factors, and all of the state but its halvings, as they are before epoch 1. */
bool training_start(training *training, cofi_error *error);

/* sgd.c: does a short stretch of the epoch. It is over when `position` is back at 0. */
bool sgd_advance(training *training, bool *diverged, cofi_epoch *epoch, cofi_error *error);

/* loop.c: trains to the last epoch, with validation, progress and checkpoints. */
bool training_finish(training *training, cofi_error *error);
bool training_commit(training *training, cofi_error *error);

#endif
