/* Runs one process's stripes, and passes each item block on to the owner of the next stripe. */
#ifndef TRAIN_MPI_RELAY_H
#define TRAIN_MPI_RELAY_H

#include "train/mpi/share.h"

/* Rows that the team runs without a word from the leader. */
typedef struct {
    pass pass;
    schedule schedule;
    stripe rows;
} stretch;

/* The stretch that begins at this row. */
stretch relay_stretch(const share *share, const pass *pass, const schedule *schedule, uint32_t row);

/*
 * Every process calls this with the same holders, and it leaves them the same on all. The outcome
 * is in the share's sums and failure.
 */
void relay_run(share *share, const stretch *stretch);

#endif
