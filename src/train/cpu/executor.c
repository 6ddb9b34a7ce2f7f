/* Runs the schedule as OpenMP tasks, each of which depends on its two blocks. */
#include "train/executor.h"

#include "base/arithmetic.h"
#include "store/tile_cache.h"

#include <omp.h>

/*
 * libgomp queues dependent tasks without limit, so they are submitted in batches. A batch ends
 * after this many tiles, or this many floats of factor rows for each thread.
 */
enum { BATCH_TILES = 1024, BATCH_FLOATS = 1 << 30 };

typedef struct {
    executor interface;
    const factors *factors;
    const kernels *kernels;
    tile_cache *tiles;
    int threads;
    char *tokens; /* one for each block: only their addresses matter */

    double squared_errors[BATCH_TILES];
    atomic_bool failed;
    cofi_error *error;
} cpu_executor;

static uint64_t batch_end(const cpu_executor *cpu, const schedule *schedule, uint64_t start)
{
    factor_shape shape = cpu->factors->shape;
    uint64_t limit = smaller(start + BATCH_TILES, grid_tiles(schedule->grid)), end = start;
    for (uint64_t floats = 0; end < limit && floats < (uint64_t)cpu->threads * BATCH_FLOATS; end++)
        floats += (uint64_t)store_ratings(shape.store, schedule_tile(schedule, end)) *
                  shape_stride(shape);
    return end;
}

static block_id block_in(const schedule *schedule, size_t tile, side side)
{
    return (block_id){side, grid_block(schedule->grid, tile, side)};
}

static bool run_tile(cpu_executor *cpu, const schedule *schedule, size_t number,
                     const sgd_step *step, double *squared_error, cofi_error *error)
{
    block_id user_id = block_in(schedule, number, USERS),
             item_id = block_in(schedule, number, ITEMS);
    factor_block users, items;
    tile tile;
    if (!tile_cache_get(cpu->tiles, omp_get_thread_num(), number, &tile, error) ||
        !factors_acquire(cpu->factors, user_id, &users, error))
        return false;
    bool ok = factors_acquire(cpu->factors, item_id, &items, error);
    if (ok) {
        *squared_error = cpu->kernels->sgd(&tile, users, items, step);
        factors_release(cpu->factors, item_id);
    }
    factors_release(cpu->factors, user_id);
    return ok;
}

static void submit(cpu_executor *cpu, const schedule *schedule, size_t number, const sgd_step *step,
                   double *squared_error)
{
    const uint32_t *blocks = schedule->grid.blocks;
    size_t user = grid_block(schedule->grid, number, USERS);
    size_t item = blocks[USERS] + grid_block(schedule->grid, number, ITEMS);
#pragma omp task depend(inout : cpu->tokens[user], cpu->tokens[item])
    {
        cofi_error error;
        if (!cpu->failed && !run_tile(cpu, schedule, number, step, squared_error, &error) &&
            !atomic_exchange(&cpu->failed, true))
            *cpu->error = error;
    }
}

static void read_ahead(const cpu_executor *cpu, const schedule *schedule, uint64_t start,
                       uint64_t end)
{
    uint64_t window_tiles = (uint64_t)schedule->width * schedule->grid.blocks[ITEMS];
    for (uint64_t position = start; position < end; position++) {
        size_t tile = schedule_tile(schedule, position);
        tile_cache_expect(cpu->tiles, tile);
        if (position % window_tiles < schedule->width)
            factors_expect(cpu->factors, block_in(schedule, tile, USERS));
    }
}

static bool descend(executor *self, const schedule *schedule, const sgd_step *step,
                    uint64_t *position, double *squared_error, cofi_error *error)
{
    cpu_executor *cpu = (cpu_executor *)self;
    uint64_t start = *position, end = batch_end(cpu, schedule, start);
    read_ahead(cpu, schedule, start == 0 ? start : end, batch_end(cpu, schedule, end));
    memset(cpu->squared_errors, 0, (end - start) * sizeof(double));
    cpu->error = error;

#pragma omp parallel num_threads(cpu->threads)
#pragma omp single
    for (uint64_t at = start; at < end; at++) {
        size_t tile = schedule_tile(schedule, at);
        if (store_ratings(cpu->factors->shape.store, tile) > 0)
            submit(cpu, schedule, tile, step, &cpu->squared_errors[at - start]);
    }

    for (uint64_t at = start; at < end; at++)
        *squared_error += cpu->squared_errors[at - start];
    *position = end;
    return !cpu->failed;
}

static void close_executor(executor *self)
{
    cpu_executor *cpu = (cpu_executor *)self;
    tile_cache_close(cpu->tiles);
    free(cpu->tokens);
    free(cpu);
}

executor *cpu_executor_open(const factors *factors, const kernels *kernels, int threads,
                            size_t cache_bytes, cofi_error *error)
{
    cpu_executor *cpu = allocate(1, sizeof *cpu, error);
    if (!cpu)
        return NULL;
    cpu->interface = (executor){descend, close_executor};
    cpu->factors = factors;
    cpu->kernels = kernels;
    cpu->threads = threads;
    if ((cpu->tokens = allocate(shape_blocks(factors->shape), 1, error)) &&
        (cpu->tiles = tile_cache_open(factors->shape.store, USERS, threads, cache_bytes, error)))
        return &cpu->interface;
    close_executor(&cpu->interface);
    return NULL;
}
