/* Penalties that follow the data, for a run of sgd that was given none. */
#ifndef TRAIN_ADAPTATION_H
#define TRAIN_ADAPTATION_H

#include "train/training.h"

/*
 * Decides whether the run adapts, and if so replaces the defaults that go with fixed penalties.
 * A run that starts from a model takes that model's penalties instead, and keeps them.
 */
void adaptation_plan(run_record *run, const cofi_train_options *options, const cofi_model *from);

/* Before each stretch: puts the penalties of the state into the run's settings. */
bool adaptation_apply(training *training, cofi_error *error);

/* The share of the penalties on the factors that the steps apply. */
double adaptation_relief(const training *training);

/* After each epoch, with its mean squared error over the scale's square. */
bool adaptation_learn(training *training, double squared_error, cofi_error *error);

#endif
