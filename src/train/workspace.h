/* The live factors and what works on them, within the budget. */
#ifndef TRAIN_WORKSPACE_H
#define TRAIN_WORKSPACE_H

#include "base/job.h"
#include "sweep/blocks.h"
#include "sweep/sweep.h"
#include "train/executor.h"

#include <cofi/team.h>

/* All zeros is a closed one. */
typedef struct {
    int threads;
    factors *factors;
    executor *executor; /* for passes over the tiles, */
    sweep *sweep;       /* or else this */
} workspace;

typedef struct {
    factor_shape shape;
    const cofi_settings *settings;
    size_t row_state; /* of the largest row task; 0 asks for an executor */
    cofi_device device;
    folder *folder;
    size_t per_thread; /* for the caller's own work */

    cofi_team *team;            /* optional, and the rest with it */
    const store_record *stored; /* from which the followers open the store */
    bool validates;
} workspace_request;

/* Quick, so that a missing GPU is reported before any work is done. */
bool device_check(cofi_device device, cofi_error *error);
bool kernel_check(cofi_kernel kernel, cofi_error *error);

static inline cofi_device device_or_cpu(cofi_device device)
{
    return device.kind == COFI_DEVICE_USUAL ? (cofi_device){COFI_DEVICE_CPU} : device;
}

/* Says what workspace_open would get from the budget. */
bool workspace_plan(workspace_request request, const job *job, allowance *granted,
                    cofi_error *error);

/* How an executor's allowance divides between factor blocks and decoded tiles. */
typedef struct {
    int threads;
    size_t capacity, spare;
} pass_room;

/* For a process that has at most so many of the user blocks. */
pass_room pass_room_for(factor_shape shape, size_t user_blocks, allowance granted);

bool workspace_open(workspace *workspace, workspace_request request, const job *job,
                    cofi_error *error);
void workspace_close(workspace *workspace);

/* Call this before the host reads the factors, or changes the planes in `changing`. */
bool workspace_settle(const workspace *workspace, plane_set changing, cofi_error *error);

/* Runs a pass over all the tiles, always in the same order. */
bool workspace_pass(const workspace *workspace, const pass *pass, pass_sums *sums,
                    cofi_error *error);

/* Settles, visits all blocks in parallel, and adds their sums to `total` in order. */
bool workspace_each_block(const workspace *workspace, block_pass pass, double *total,
                          cofi_error *error);

#endif
