/* Training a model, and carrying on after an interruption. */
#ifndef COFI_TRAIN_H
#define COFI_TRAIN_H

#include <cofi/model.h>
#include <cofi/settings.h>
#include <cofi/store.h>
#include <cofi/team.h>

typedef struct {
    int epoch, epochs;      /* from 1; a run that diverges starts again at 1 */
    double seconds;         /* with reading and decoding, without validation and checkpoints */
    double train_rmse;      /* for sgd, of each rating as the epoch met it; NAN for ials and bpr */
    double cost;            /* the objective after the epoch; for gd, cg, als and ials */
    double validation_rmse; /* NAN without validation ratings */
    const char *metric;     /* what suits the solver: "rmse", "mae", "log_loss" or "ndcg" (at 10) */
    double validation;      /* by that; NAN likewise */
    uint64_t bytes_moved;   /* of factors, within a team, since the last epoch was reported */
    /* Of factors that were paged and ratings that were decoded, over the same time as `seconds`.
     * The page cache may have stood in for the disk. */
    uint64_t bytes_read, bytes_written;
} cofi_epoch;

/* How a run is carried out. Its defaults are cofi_train_defaults().run. */
typedef struct {
    cofi_runtime runtime;
    cofi_device device;
    /* Seconds between checkpoints. 0 is after each epoch; NAN is 30, or more to cost under 2%. */
    double checkpoint_every;
    void (*on_epoch)(void *context, const cofi_epoch *epoch); /* gets runtime.context */
    /* Optional. It shares the work, and each process has the limits of `runtime`. */
    cofi_team *team;
} cofi_run_options;

typedef struct {
    cofi_settings settings;
    /*
     * Optional parameters to start from, matched by id: a model, a MATLAB file with X and Theta, or
     * a table of ids and features. Those are the items', unless the users are frozen.
     */
    const char *init;
    cofi_input validation; /* scored after each epoch, unless its path is NULL */
    bool force;            /* replace an existing model, in one step once the new one is whole */
    cofi_run_options run;
} cofi_train_options;

COFI_API cofi_train_options cofi_train_defaults(void);

/*
 * Trains on `ratings`, whose path may also be a store, and writes the model folder `path`.
 * Unless `model` is NULL, it receives the finished model, open. A cancelled run saves a checkpoint
 * before it returns COFI_CANCELLED.
 */
COFI_API cofi_status cofi_train(const cofi_input *ratings, const char *path,
                                const cofi_train_options *options, cofi_model **model,
                                cofi_error *error);

/*
 * Finishes the run in `path` from its last checkpoint, with the result that an undisturbed run
 * gives. An `epochs` above the planned number extends the run to that total; 0 keeps the plan.
 * `options` and `model` may be NULL.
 */
COFI_API cofi_status cofi_resume(const char *path, int epochs, const cofi_run_options *options,
                                 cofi_model **model, cofi_error *error);

#endif
