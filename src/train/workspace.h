/* The live factors and the executor that works on them, within the budget. */
#ifndef TRAIN_WORKSPACE_H
#define TRAIN_WORKSPACE_H

#include "base/job.h"
#include "train/executor.h"

/* All zeros is a closed one. */
typedef struct {
    int threads;
    factors *factors;
    executor *executor;
} workspace;

/* Quick, so that a missing GPU is reported before any work is done. */
bool device_check(cofi_device device, cofi_error *error);

static inline cofi_device device_or_cpu(cofi_device device)
{
    return device.kind == COFI_DEVICE_USUAL ? (cofi_device){COFI_DEVICE_CPU} : device;
}

/* Says what workspace_open would get from the budget. */
bool workspace_plan(factor_shape shape, cofi_device device, const job *job, allowance *granted,
                    cofi_error *error);

bool workspace_open(workspace *workspace, factor_shape shape, cofi_kernel kernel,
                    cofi_device device, const job *job, folder *folder, cofi_error *error);
void workspace_close(workspace *workspace);

/* Call this before the host reads the factors, or changes the planes in `changing`. */
bool workspace_settle(const workspace *workspace, plane_set changing, cofi_error *error);

/* Runs a pass over all the tiles, always in the same order. */
bool workspace_pass(const workspace *workspace, const pass *pass, pass_sums *sums,
                    cofi_error *error);

typedef struct {
    double first, second;
} block_sums;

/* Work on one block of rows, in each plane that the task reads or changes. */
typedef struct {
    bool (*visit)(const void *context, const factors *factors, block_id id,
                  const factor_block blocks[MOST_PLANES], block_sums *sums, cofi_error *error);
    const void *context;
    plane_set reads, changes;
} block_task;

/* Settles, visits all blocks in parallel, and adds their sums up in order. `total` may be NULL. */
bool workspace_each_block(const workspace *workspace, block_task task, block_sums *total,
                          cofi_error *error);

#endif
