/*
 * The row sweep: each row of one side meets all its ratings, while the other side stays fixed.
 *
 * Where the other side fits, a thread takes a row from beginning to end. Otherwise many rows stay
 * open while the other side passes by. Either way a row meets its ratings in the same order, so the
 * result depends on neither the threads nor the budget.
 */
#ifndef SWEEP_SWEEP_H
#define SWEEP_SWEEP_H

#include "sweep/strip.h"

enum { SEGMENT_RATINGS = 64, BUNDLE_ROWS = 4 };

/* The next few ratings of a row, with the other side's row and terms for each. */
typedef struct {
    row_list list;
    const float *rows[SEGMENT_RATINGS];
    const row_terms *terms[SEGMENT_RATINGS];
    float ratings[SEGMENT_RATINGS];
} segment;

typedef struct {
    const factor_block *planes; /* the block that it is in, in each plane that the caller gave */
    uint32_t row;
    place place;
    void *state; /* the task's, aligned like a factor row */
} open_row;

static inline float *row_factors(open_row row, plane plane)
{
    return row.planes[plane].rows + (size_t)row.row * row.planes[plane].stride;
}

static inline row_terms *row_terms_of(open_row row, plane plane)
{
    return row.planes[plane].terms + row.row;
}

/* Where segments end depends on the budget, so that must not change what a task computes. */
typedef struct {
    void (*begin)(const void *context, open_row row);
    void (*accumulate)(const void *context, open_row row, const segment *segment);
    /* Returns true to meet the ratings again. Otherwise it may set the row's part of the sum. */
    bool (*finish)(const void *context, open_row row, double *sum);
    const void *context;
    size_t state_bytes;
    plane fixed; /* the plane of the other side that segments point into */
    /* Optional, before each finish: work that costs less for up to BUNDLE_ROWS rows at once. */
    void (*share)(const void *context, const open_row *rows, size_t count);
} row_task;

typedef struct sweep sweep;

/* How a budget is shared out. */
typedef struct {
    size_t states;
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

/* Sweeps the rows in `planes`, whose ratings `source` has, and adds their parts to `*sum`. */
bool sweep_rows(sweep *sweep, const row_task *task, strip_source source, const factor_block *planes,
                double *sum, cofi_error *error);

/* The same for a block of the factors, in all its planes. */
bool sweep_block(sweep *sweep, const row_task *task, side side, uint32_t block, double *sum,
                 cofi_error *error);

bool sweep_side(sweep *sweep, const row_task *task, side side, double *sum, cofi_error *error);

#endif
