#include "train/workspace.h"

#include "base/arithmetic.h"
#include "store/tile_read.h"
#include "train/cpu/negatives.h"
#include "train/mpi/executor.h"

/* With fewer ratings than this each, threads would mostly wait for one another. */
enum { THREAD_RATINGS = 20000 };

bool device_check(cofi_device device, cofi_error *error)
{
    if ((unsigned)device.kind > COFI_DEVICE_CUDA || device.memory > INT64_MAX)
        return fail(error, COFI_BAD_ARGUMENT, "there is no such device");
    if (device.kind == COFI_DEVICE_CUDA)
        return cuda_check(error);
    return device.memory == 0 ||
           fail(error, COFI_BAD_ARGUMENT, "--device-memory goes with --device cuda");
}

bool kernel_check(cofi_kernel kernel, cofi_error *error)
{
    return kernel == COFI_KERNEL_BEST || kernels_get(kernel) ||
           fail(error, COFI_UNSUPPORTED, "this processor cannot run the %s kernel",
                cofi_kernel_names()[kernel]);
}

/* A block that stays saves a read and a write, so blocks come before decoded tiles. */
pass_room pass_room_for(factor_shape shape, size_t user_blocks, allowance granted)
{
    size_t least = (size_t)granted.threads * shape_thread_capacity(shape);
    size_t available = least + granted.spare;
    size_t capacity = clamp(shape_capacity(shape, user_blocks, SIZE_MAX), least, available);
    return (pass_room){granted.threads, capacity, available - capacity};
}

bool workspace_plan(workspace_request request, const job *job, allowance *granted,
                    cofi_error *error)
{
    factor_shape shape = request.shape;
    size_t scratch = request.per_thread;
    if (request.settings->solver == COFI_SOLVER_BPR)
        scratch += negatives_memory(shape.store);
    if (request.row_state)
        return job_plan(job, sweep_memory(shape.store, request.row_state),
                        scratch + sweep_thread_memory(shape, request.row_state), granted, error);
    size_t shared = request.device.kind == COFI_DEVICE_CUDA ? cuda_host_memory(shape.store)
                    : request.team                          ? mpi_relay_memory(shape)
                                                            : 0;
    return job_plan(job, shared,
                    scratch + tile_reader_memory(shape.store) + shape_thread_capacity(shape),
                    granted, error);
}

static bool open_for_sweeps(workspace *workspace, workspace_request request, allowance granted,
                            cofi_error *error)
{
    sweep_plan plan =
        sweep_plan_for(request.shape, request.row_state, granted.threads, granted.spare);
    return (workspace->factors =
                factors_create(request.shape, request.folder, plan.strip.capacity, error)) &&
           (workspace->sweep = sweep_open(workspace->factors, plan, error));
}

static bool open_for_passes(workspace *workspace, workspace_request request, allowance granted,
                            cofi_error *error)
{
    pass_room room = pass_room_for(request.shape, SIZE_MAX, granted);
    workspace->factors = factors_create(request.shape, request.folder, room.capacity, error);
    if (!workspace->factors)
        return false;
    workspace->executor =
        request.device.kind == COFI_DEVICE_CUDA
            ? cuda_executor_open(workspace->factors, request.device.memory, room.threads,
                                 room.spare, error)
            : cpu_executor_open(workspace->factors, kernels_get(request.settings->kernel),
                                room.threads, room.spare, error);
    return workspace->executor;
}

bool workspace_open(workspace *workspace, workspace_request request, const job *job,
                    cofi_error *error)
{
    allowance granted;
    if (!workspace_plan(request, job, &granted, error))
        return false;
    granted.threads = (int)smaller((uint64_t)granted.threads,
                                   1 + request.shape.store->record.info.ratings / THREAD_RATINGS);
    workspace->threads = granted.threads;
    if (request.team)
        return mpi_workspace_open(workspace, request, granted, job, error);
    return (request.row_state ? open_for_sweeps : open_for_passes)(workspace, request, granted,
                                                                   error);
}

void workspace_close(workspace *workspace)
{
    if (workspace->executor)
        workspace->executor->close(workspace->executor);
    sweep_close(workspace->sweep);
    factors_close(workspace->factors);
    memory_trim();
}

bool workspace_settle(const workspace *workspace, plane_set changing, cofi_error *error)
{
    return !workspace->executor ||
           workspace->executor->settle(workspace->executor, changing, error);
}

bool workspace_pass(const workspace *workspace, const pass *pass, pass_sums *sums,
                    cofi_error *error)
{
    schedule schedule = schedule_for(workspace->factors->shape.store->grid, 0, 0);
    *sums = (pass_sums){0};
    for (uint32_t row = 0; row < schedule.grid.blocks[USERS];)
        if (!workspace->executor->run(workspace->executor, pass, &schedule, &row, sums, error))
            return false;
    return true;
}

bool workspace_each_block(const workspace *workspace, block_pass pass, double *total,
                          cofi_error *error)
{
    return workspace_settle(workspace, pass.planes.changes | pass.planes.replaces, error) &&
           blocks_visit(workspace->factors, USERS, ITEMS, pass, workspace->threads, total, error);
}
