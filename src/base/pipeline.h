/*
 * Parallel work whose input and output stay in order.
 *
 * Each turn passes through three stages on one thread, its lane. Turns are taken one at a time,
 * worked on side by side, and given one at a time in the order that they were taken. So what
 * `give` builds is the same on any number of threads, and so is the failure that is reported.
 */
#ifndef BASE_PIPELINE_H
#define BASE_PIPELINE_H

#include "base/error.h"

typedef struct {
    uint64_t number;
    int lane;   /* below the number of threads */
    bool empty; /* `take` sets this when nothing is left, which ends the pipeline */
} turn;

typedef bool pipeline_stage(void *context, turn *turn, cofi_error *error);

typedef struct {
    pipeline_stage *take, *work, *give; /* `take` and `give` may be NULL */
    void *context;
} pipeline;

#define UNTIL_EMPTY UINT64_MAX

bool pipeline_run(pipeline stages, uint64_t turns, int threads, cofi_error *error);

/* For turns that need no order, so that a slow one holds back no others. */
bool pipeline_run_unordered(pipeline_stage *work, void *context, uint64_t turns, int threads,
                            cofi_error *error);

#endif
