/* The parameters before the first epoch. */
#ifndef TRAIN_START_H
#define TRAIN_START_H

#include "model/import.h"
#include "train/workspace.h"

/* Sets the terms of each row from the store, and its factors to seeded normal values. */
bool workspace_start(const workspace *workspace, const cofi_settings *settings, cofi_error *error);

/* What each thread needs for that. */
size_t start_thread_memory(const store *store, const cofi_settings *settings);

/*
 * Opens the workspace and starts it, and then puts the given rows in place of the random ones. The
 * import and the workspace share what `job` has to spare, beside the memory of `given`.
 */
bool workspace_open_with(workspace *workspace, workspace_request request, const given_rows *given,
                         import_rule rule, job *job, uint64_t matched[SIDES], cofi_error *error);

#endif
