/*
 * Lets the leader use every block as if it had them all, by borrowing those of its followers a few
 * at a time. So starting, surveys, validation and checkpoints are the code of a single process.
 */
#ifndef TRAIN_MPI_LOANS_H
#define TRAIN_MPI_LOANS_H

#include "train/mpi/share.h"

typedef struct loans loans;

/* `guests` is what the share was opened with. Release it with free. */
loans *loans_open(share *share, size_t guests, cofi_error *error);

/* The whole of the factors, for as long as the loans last. */
factors *loans_factors(loans *loans, cofi_error *error);

/* From now on, a block of these planes goes back to its owner when it is released. */
void loans_allow_changes(loans *loans, plane_set changing);

/* Before the owners change their blocks. */
void loans_forget(loans *loans);

#endif
