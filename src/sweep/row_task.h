/* What a sweep does with each row: it begins, meets the row's ratings in segments, and finishes. */
#ifndef SWEEP_ROW_TASK_H
#define SWEEP_ROW_TASK_H

#include "base/arithmetic.h"
#include "model/factors.h"

enum { SEGMENT_RATINGS = 64, BUNDLE_ROWS = 4 };

/* The next few ratings of a row, with the other side's row and terms for each. */
typedef struct {
    row_list list;
    const float *rows[SEGMENT_RATINGS];
    const row_terms *terms[SEGMENT_RATINGS];
    float ratings[SEGMENT_RATINGS];
} segment;

typedef struct {
    const factor_block *planes; /* the block that it is in, in each plane that the task uses */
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
    size_t state_bytes; /* the sweep prefetches its start, so that is where sums belong */
    plane_use own;      /* of the row's own block */
    plane fixed;        /* the plane of the other side that segments point into */
    /* Optional, before each finish: work that costs less for up to BUNDLE_ROWS rows at once. */
    void (*share)(const void *context, const open_row *rows, size_t count);
    size_t rounds; /* that a row usually takes, if that is more than one */
} row_task;

/* The room that a sweep gives a state of so many bytes. */
static inline size_t state_room(size_t state_bytes)
{
    return round_up(state_bytes, ROW_FLOATS * sizeof(float));
}

/* Adds `count` of the tile's ratings from `at` on, and prefetches their rows in `block`. */
static inline void segment_add(segment *segment, factor_block block, const tile *tile, size_t at,
                               size_t count)
{
    size_t filled = segment->list.count;
    for (size_t i = 0; i < count; i++) {
        size_t column = tile->columns[at + i];
        const float *row = block.rows + column * block.stride;
        for (size_t k = 0; k < block.stride; k += ROW_FLOATS)
            __builtin_prefetch(row + k);
        segment->rows[filled + i] = row;
        segment->terms[filled + i] = block.terms + column;
        segment->ratings[filled + i] = tile->ratings[at + i];
    }
    segment->list.count = filled + count;
}

static inline void segment_pass_on(const segment *segment, const row_task *task, open_row row)
{
    if (segment->list.count)
        task->accumulate(task->context, row, segment);
}

#endif
