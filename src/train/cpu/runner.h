/* Runs single tiles on the processor, for any executor that decides when. */
#ifndef TRAIN_CPU_RUNNER_H
#define TRAIN_CPU_RUNNER_H

#include "train/executor.h"

typedef struct runner runner;

/* A stretch of the schedule, after which the loop has its turn. */
typedef struct {
    pass pass;
    schedule schedule;
    uint64_t start, end;
} batch;

enum { BATCH_TILES = 1024 };

/* Where a batch from `start` ends, so that it takes `threads` threads a fraction of a second. */
uint64_t batch_end(factor_shape shape, const schedule *schedule, uint64_t start, int threads);

/* Keeps `spare` bytes of decoded tiles. */
runner *runner_open(const factors *factors, const kernels *kernels, int threads, size_t spare,
                    cofi_error *error);
void runner_close(runner *runner);

/* For the threads of a parallel region, on tiles that do not conflict. */
bool runner_run(runner *runner, const batch *batch, size_t number, pass_sums *sums,
                cofi_error *error);

/* Starts reading what will be needed at that position. Not while tiles run. */
void runner_expect(const runner *runner, const schedule *schedule, uint64_t position);

#endif
