/*
 * The row sweep: each row of one side meets all its ratings, while the other side stays fixed.
 *
 * Where the other side fits, a thread takes a row from beginning to end (resident.h). Otherwise the
 * sweep takes whichever reads less: copying the rows that a batch has rated (gathered.h), or
 * keeping a batch open while the other side passes (streamed.h). A row always meets its ratings in
 * the same order, so the result depends on neither the threads nor the budget.
 */
#ifndef SWEEP_SWEEP_H
#define SWEEP_SWEEP_H

#include "sweep/row_task.h"
#include "sweep/strip.h"

typedef struct sweep sweep;

/* How a budget is shared out. */
typedef struct {
    size_t states; /* of open rows; a streamed sweep borrows more from the pager */
    strip_limits strip;
} sweep_plan;

/* The least that a sweep needs, with the pager's blocks, and that each of its threads does. */
size_t sweep_memory(const store *store, size_t state_bytes);
size_t sweep_thread_memory(factor_shape shape, size_t state_bytes);

sweep_plan sweep_plan_for(factor_shape shape, size_t state_bytes, int threads, size_t spare);

sweep *sweep_open(const factors *factors, sweep_plan plan, cofi_error *error);
void sweep_close(sweep *sweep);

/* For other work between sweeps. */
strip *sweep_strip(const sweep *sweep);

/* Sweeps the blocks of a side from `first` up to `end`, and adds their rows' parts to `*sum`. */
bool sweep_blocks(sweep *sweep, const row_task *task, side side, uint32_t first, uint32_t end,
                  double *sum, cofi_error *error);

bool sweep_side(sweep *sweep, const row_task *task, side side, double *sum, cofi_error *error);

/* Sweeps users who are not in the model. `ratings` has a tile for each item block. */
bool sweep_new_users(sweep *sweep, const row_task *task, factor_block users, const tile *ratings,
                     cofi_error *error);

#endif
