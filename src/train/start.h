#ifndef TRAIN_START_H
#define TRAIN_START_H

#include "train/workspace.h"

/* Sets the terms of each row from the store, and its factors to seeded normal values. */
bool workspace_start(const workspace *workspace, const cofi_settings *settings, cofi_error *error);

#endif
