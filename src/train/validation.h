/* Measures the live factors on the held-out ratings, by the metric that suits the solver. */
#ifndef TRAIN_VALIDATION_H
#define TRAIN_VALIDATION_H

#include "train/workspace.h"

#include <cofi/train.h>

typedef struct validation validation;

/* Takes over the pack, and adds what it holds to the job. */
validation *validation_open(pack *held_out, const store *store, const cofi_settings *settings,
                            folder *folder, job *job, cofi_error *error);
void validation_close(validation *validation);

uint64_t validation_count(const validation *validation);
size_t validation_thread_memory(const validation *validation);

/* Fills in the epoch's figures. */
bool validation_measure(validation *validation, const workspace *workspace, cofi_epoch *epoch,
                        cofi_error *error);

/* Whether lists are measured for this user: of many users, only a sample are. */
bool validation_ranks(const store *store, place user);

/* "rmse", "mae", "log_loss" or "ndcg". */
const char *metric_name(const cofi_settings *settings);

/* The figure, turned so that less is better. */
double metric_as_loss(const cofi_settings *settings, double figure);

#endif
