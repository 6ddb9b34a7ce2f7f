/* Runs that are only measured, on a fold of one store, and leave no model. */
#ifndef TRAIN_TRIAL_H
#define TRAIN_TRIAL_H

#include "train/training.h"

#include <cofi/tune.h>

/* The caller sets the first four members, and the rest are zeros. */
typedef struct trials {
    const job *job;
    cofi_device device;
    folder *folder;
    store *store;
    pack_name folds[COFI_MAX_FOLDS]; /* the held-out ratings of each that has been used */
} trials;

/* Leaves the settings as they were in effect. The figure of a run that diverges is NAN. */
bool trial_run(trials *trials, cofi_settings *settings, double *figure, cofi_error *error);

#endif
