/*
 * Runs the schedule as OpenMP tasks, each of which depends on its two blocks. libgomp queues
 * dependent tasks without limit, so they are submitted a batch at a time.
 *
 * A diagonal touches every block of its window. Where those do not fit, a batch runs in stages: a
 * few user blocks go as far ahead as the order of conflicting tiles lets them, and then the next
 * few. That gives the same bits, and maps a block once for several tiles.
 */
#include "train/executor.h"

#include "base/arithmetic.h"
#include "train/cpu/runner.h"

typedef struct {
    executor interface;
    factor_shape shape;
    runner *runner;
    int threads;
    uint32_t breadth; /* how many blocks of each side fit together, up to a window's */
    bool *is_behind;  /* for each block: whether a tile of it waits for a later stage */

    batch batch; /* the one under way */
    bool is_submitted[BATCH_TILES];
    pass_sums sums[BATCH_TILES];
    atomic_bool failed;
    cofi_error *error;
} cpu_executor;

/* Its address also stands for the block in the dependences of tasks. */
static bool *flag_of(const cpu_executor *cpu, size_t tile, side side)
{
    block_id id = {side, grid_block(cpu->batch.schedule.grid, tile, side)};
    return cpu->is_behind + shape_number(cpu->shape, id);
}

static void submit(cpu_executor *cpu, size_t number, pass_sums *sums)
{
#pragma omp task depend(inout : flag_of(cpu, number, USERS)[0], flag_of(cpu, number, ITEMS)[0])
    {
        cofi_error error;
        if (!cpu->failed && !runner_run(cpu->runner, &cpu->batch, number, sums, &error) &&
            !atomic_exchange(&cpu->failed, true))
            *cpu->error = error;
    }
}

/* Submits what it can for the user blocks of one stripe, and returns how many tiles that is. */
static size_t submit_stage(cpu_executor *cpu, uint32_t stripe)
{
    const batch *batch = &cpu->batch;
    size_t submitted = 0;
    memset(cpu->is_behind, 0, shape_plane_blocks(cpu->shape));
    for (size_t i = 0; i < batch->end - batch->start; i++) {
        size_t tile = schedule_tile(&batch->schedule, batch->start + i);
        bool *user = flag_of(cpu, tile, USERS), *item = flag_of(cpu, tile, ITEMS);
        if (cpu->is_submitted[i])
            continue;
        if (*user || *item ||
            schedule_along(&batch->schedule, batch->start + i) / cpu->breadth != stripe) {
            *user = *item = true;
            continue;
        }
        if (store_ratings(cpu->shape.store, tile) > 0)
            submit(cpu, tile, &cpu->sums[i]);
        cpu->is_submitted[i] = true;
        submitted++;
    }
    return submitted;
}

/* The last stripe goes first, since each user block follows its neighbour through the items. */
static void run_stages(cpu_executor *cpu)
{
    uint32_t stripes = (uint32_t)divide_up(cpu->batch.schedule.width, cpu->breadth), stripe = 0;
    memset(cpu->is_submitted, 0, sizeof cpu->is_submitted);
    for (size_t left = cpu->batch.end - cpu->batch.start; left > 0;) {
        stripe = (stripe + stripes - 1) % stripes;
        left -= submit_stage(cpu, stripe);
#pragma omp taskwait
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
    run_stages(cpu);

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
    free(cpu->is_behind);
    free(cpu);
}

static uint32_t breadth_for(const factors *factors, int threads)
{
    uint32_t breadth = WINDOW_BLOCKS;
    while (breadth > (uint32_t)threads &&
           shape_capacity(factors->shape, breadth, breadth + 1) > factors->capacity)
        breadth--;
    return breadth;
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
    cpu->breadth = breadth_for(factors, threads);
    if ((cpu->is_behind = allocate(shape_plane_blocks(factors->shape), sizeof(bool), error)) &&
        (cpu->runner = runner_open(factors, kernels, threads, spare, error)))
        return &cpu->interface;
    close_executor(&cpu->interface);
    return NULL;
}
