/*
 * Runs the schedule as OpenMP tasks, each of which depends on its two blocks. libgomp queues
 * dependent tasks without limit, so they are submitted a batch at a time.
 */
#include "train/executor.h"

#include "train/cpu/runner.h"

typedef struct {
    executor interface;
    factor_shape shape;
    runner *runner;
    int threads;
    char *tokens; /* one for each block: only their addresses matter */

    batch batch; /* the one under way */
    pass_sums sums[BATCH_TILES];
    atomic_bool failed;
    cofi_error *error;
} cpu_executor;

static char *token_of(const cpu_executor *cpu, size_t tile, side side)
{
    block_id id = {side, grid_block(cpu->batch.schedule.grid, tile, side)};
    return cpu->tokens + shape_number(cpu->shape, id);
}

static void submit(cpu_executor *cpu, size_t number, pass_sums *sums)
{
#pragma omp task depend(inout : token_of(cpu, number, USERS)[0], token_of(cpu, number, ITEMS)[0])
    {
        cofi_error error;
        if (!cpu->failed && !runner_run(cpu->runner, &cpu->batch, number, sums, &error) &&
            !atomic_exchange(&cpu->failed, true))
            *cpu->error = error;
    }
}

static bool run_batch(executor *self, const pass *pass, const schedule *schedule,
                      uint64_t *position, pass_sums *sums, cofi_error *error)
{
    cpu_executor *cpu = (cpu_executor *)self;
    uint64_t start = *position, end = batch_end(cpu->shape, schedule, start, cpu->threads),
             next_end = batch_end(cpu->shape, schedule, end, cpu->threads);
    for (uint64_t at = start == 0 ? start : end; at < next_end; at++)
        runner_expect(cpu->runner, schedule, at);
    memset(cpu->sums, 0, (end - start) * sizeof(pass_sums));
    cpu->batch = (batch){*pass, *schedule, start, end};
    cpu->error = error;

    /* Not `single`: libgomp leaks its table of dependences when another thread submits. */
#pragma omp parallel num_threads(cpu->threads)
#pragma omp master
    for (uint64_t at = start; at < end; at++) {
        size_t tile = schedule_tile(schedule, at);
        if (store_ratings(cpu->shape.store, tile) > 0)
            submit(cpu, tile, &cpu->sums[at - start]);
    }

    for (uint64_t at = start; at < end; at++)
        pass_sums_add(sums, &cpu->sums[at - start]);
    *position = end;
    return !cpu->failed;
}

/* It works on the mapped blocks themselves. */
static bool keep_nothing(executor *self, plane_set changing, cofi_error *error)
{
    (void)self, (void)changing, (void)error;
    return true;
}

static void close_executor(executor *self)
{
    cpu_executor *cpu = (cpu_executor *)self;
    runner_close(cpu->runner);
    free(cpu->tokens);
    free(cpu);
}

executor *cpu_executor_open(const factors *factors, const kernels *kernels, int threads,
                            size_t spare, cofi_error *error)
{
    cpu_executor *cpu = allocate(1, sizeof *cpu, error);
    if (!cpu)
        return NULL;
    cpu->interface = (executor){run_batch, keep_nothing, close_executor};
    cpu->shape = factors->shape;
    cpu->threads = threads;
    if ((cpu->tokens = allocate(shape_plane_blocks(factors->shape), 1, error)) &&
        (cpu->runner = runner_open(factors, kernels, threads, spare, error)))
        return &cpu->interface;
    close_executor(&cpu->interface);
    return NULL;
}
