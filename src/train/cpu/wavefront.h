/*
 * Runs one stripe of the schedule on the processor. Each thread works down a column, a step behind
 * the thread on the column before, so an item block stays in its cache for the whole stripe.
 */
#ifndef TRAIN_CPU_WAVEFRONT_H
#define TRAIN_CPU_WAVEFRONT_H

#include "train/executor.h"

typedef struct wavefront wavefront;

/* Keeps `spare` bytes of decoded tiles. */
wavefront *wavefront_open(const factors *factors, const kernels *kernels, int threads, size_t spare,
                          cofi_error *error);
void wavefront_close(wavefront *wavefront);

/* For item blocks that come from another process. */
typedef struct {
    /* Learns how many columns are finished, and returns how many have arrived. Threads take turns.
     */
    uint32_t (*poll)(void *context, uint32_t finished);
    void *context;
} column_source;

typedef struct {
    pass pass;
    schedule schedule;
    stripe rows;
    stripe upcoming;      /* the rows that this process will run next; may be empty */
    uint32_t max_columns; /* that are under way at once */
    column_source source; /* optional */
} stripe_work;

/*
 * Sets `sums[row]` for each of the rows. After a failure it still passes through every column,
 * because other processes may be waiting for them.
 */
bool wavefront_run(wavefront *wavefront, const stripe_work *work, pass_sums *sums,
                   cofi_error *error);

#endif
