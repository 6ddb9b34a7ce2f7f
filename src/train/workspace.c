#include "train/workspace.h"

#include "base/arithmetic.h"
#include "base/pipeline.h"
#include "store/id_table.h"
#include "store/tile_read.h"
#include "train/validation.h"

bool device_check(cofi_device device, cofi_error *error)
{
    if ((unsigned)device.kind > COFI_DEVICE_CUDA || device.memory > INT64_MAX)
        return fail(error, COFI_BAD_ARGUMENT, "there is no such device");
    if (device.kind == COFI_DEVICE_CUDA)
        return cuda_check(error);
    return device.memory == 0 ||
           fail(error, COFI_BAD_ARGUMENT, "--device-memory goes with --device cuda");
}

/*
 * Blocks are worth more than decoded tiles. But unless all of them fit, Theta only passes through,
 * and room for more than X and one window of Theta would lie idle.
 */
static size_t useful_capacity(factor_shape shape, size_t available, size_t threads)
{
    size_t all = shape_capacity(shape, SIZE_MAX, SIZE_MAX);
    size_t passing = shape_capacity(shape, WINDOW_BLOCKS + threads, SIZE_MAX);
    return all <= available ? all : smaller(passing, available);
}

bool workspace_plan(factor_shape shape, cofi_device device, const job *job, allowance *granted,
                    cofi_error *error)
{
    size_t scratch =
        tile_reader_memory(shape.store) + larger(ID_READER_BYTES, VALIDATION_THREAD_BYTES);
    return job_plan(job, device.kind == COFI_DEVICE_CUDA ? cuda_host_memory(shape.store) : 0,
                    shape_capacity(shape, 1, 1) + scratch, granted, error);
}

bool workspace_open(workspace *workspace, factor_shape shape, cofi_kernel kernel,
                    cofi_device device, const job *job, folder *folder, cofi_error *error)
{
    bool on_gpu = device.kind == COFI_DEVICE_CUDA;
    size_t own_blocks = shape_capacity(shape, 1, 1);
    allowance granted;
    if (!workspace_plan(shape, device, job, &granted, error))
        return false;

    size_t available = granted.spare + (size_t)granted.threads * own_blocks;
    size_t capacity = useful_capacity(shape, available, (size_t)granted.threads),
           spare = available - capacity;
    workspace->threads = granted.threads;
    workspace->factors = factors_create(shape, folder, capacity, error);
    if (!workspace->factors)
        return false;
    workspace->executor = on_gpu ? cuda_executor_open(workspace->factors, device.memory,
                                                      granted.threads, spare, error)
                                 : cpu_executor_open(workspace->factors, kernels_get(kernel),
                                                     granted.threads, spare, error);
    return workspace->executor;
}

void workspace_close(workspace *workspace)
{
    if (workspace->executor)
        workspace->executor->close(workspace->executor);
    factors_close(workspace->factors);
    memory_trim();
}

bool workspace_settle(const workspace *workspace, plane_set changing, cofi_error *error)
{
    return workspace->executor->settle(workspace->executor, changing, error);
}

bool workspace_pass(const workspace *workspace, const pass *pass, pass_sums *sums,
                    cofi_error *error)
{
    schedule schedule = schedule_for(workspace->factors->shape.store->grid, 0, 0);
    *sums = (pass_sums){0};
    for (uint64_t position = 0; position < grid_tiles(schedule.grid);)
        if (!workspace->executor->run(workspace->executor, pass, &schedule, &position, sums, error))
            return false;
    return true;
}

typedef struct {
    const factors *factors;
    block_task task;
    block_sums total, of_lane[COFI_MAX_THREADS];
} visit;

static bool visit_block(void *context, turn *turn, cofi_error *error)
{
    visit *visit = context;
    const block_task *task = &visit->task;
    block_id id = shape_block(visit->factors->shape, turn->number);
    factor_block blocks[MOST_PLANES] = {0};
    block_sums sums = {0};
    bool ok = true;
    for (plane plane = PARAMETERS; ok && plane < MOST_PLANES; plane++)
        ok = !((task->reads | task->changes) & PLANE(plane)) ||
             factors_acquire(visit->factors, (block_id){id.side, id.block, plane}, &blocks[plane],
                             error);
    ok = ok && task->visit(task->context, visit->factors, id, blocks, &sums, error);
    for (plane plane = PARAMETERS; plane < MOST_PLANES; plane++)
        if (blocks[plane].rows)
            factors_release(visit->factors, (block_id){id.side, id.block, plane});
    visit->of_lane[turn->lane] = sums;
    return ok;
}

static bool add_sums(void *context, turn *turn, cofi_error *error)
{
    (void)error;
    visit *visit = context;
    visit->total.first += visit->of_lane[turn->lane].first;
    visit->total.second += visit->of_lane[turn->lane].second;
    return true;
}

bool workspace_each_block(const workspace *workspace, block_task task, block_sums *total,
                          cofi_error *error)
{
    visit visit = {workspace->factors, task};
    bool ok =
        workspace_settle(workspace, task.changes, error) &&
        pipeline_run((pipeline){NULL, visit_block, add_sums, &visit},
                     shape_plane_blocks(workspace->factors->shape), workspace->threads, error);
    if (total)
        *total = visit.total;
    return ok;
}
