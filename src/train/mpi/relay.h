/* Runs one process's tiles of a batch, and passes item blocks on while it works. */
#ifndef TRAIN_MPI_RELAY_H
#define TRAIN_MPI_RELAY_H

#include "train/mpi/share.h"

typedef struct relay relay;

relay *relay_open(factor_shape shape, cofi_error *error);
void relay_close(relay *relay);

/*
 * Every process calls this with the same holders, and it leaves them the same on all. The outcome
 * is in the share's sums and failure.
 */
void relay_run(share *share, const batch *batch);

#endif
