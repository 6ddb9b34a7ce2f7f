/* The leader's side of a run that is spread over a team. */
#ifndef TRAIN_MPI_EXECUTOR_H
#define TRAIN_MPI_EXECUTOR_H

#include "train/workspace.h"

/* Fails unless a team can train with these. A solver that is not chosen yet passes. */
bool mpi_check(const cofi_settings *settings, cofi_device device, cofi_error *error);

/* For the item blocks that a process holds beside its threads' own: one coming, and one going. */
size_t mpi_relay_memory(factor_shape shape);

/* Opens a share in every process, and gives the workspace its factors and its executor. */
bool mpi_workspace_open(workspace *workspace, workspace_request request, allowance granted,
                        const job *job, cofi_error *error);

#endif
