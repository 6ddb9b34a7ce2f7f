/* Runs the schedule as OpenMP tasks, each of which depends on its two blocks. */
#include "train/executor.h"

#include "base/arithmetic.h"
#include "base/random.h"
#include "store/tile_cache.h"
#include "train/cpu/negatives.h"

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
    buffer negatives[COFI_MAX_THREADS];
    char *tokens; /* one for each block: only their addresses matter */

    /* The batch under way. */
    const pass *pass;
    const schedule *schedule;
    pass_sums sums[BATCH_TILES];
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

static bool run_tile(cpu_executor *cpu, size_t number, pass_sums *sums, cofi_error *error)
{
    block_id ids[PASS_BLOCKS];
    factor_block blocks[PASS_BLOCKS] = {0};
    size_t wanted = pass_blocks(cpu->pass, cpu->schedule->grid, number, ids), held = 0;
    tile tile;
    if (!tile_cache_get(cpu->tiles, omp_get_thread_num(), number, NULL, &tile, error))
        return false;
    const store *store = cpu->factors->shape.store;
    if (cpu->pass->kind == PASS_PAIRS &&
        !draw_negatives(&tile, store_rows(store, ITEMS, ids[ITEMS].block),
                        liking_for(&store->record.info),
                        random_at(cpu->schedule->key, SIDES + number),
                        &cpu->negatives[omp_get_thread_num()], error))
        return false;
    while (held < wanted && factors_acquire(cpu->factors, ids[held], &blocks[held], error))
        held++;
    if (held == wanted)
        *sums = cpu->kernels->pass(cpu->pass, &tile, (block_pair){blocks[0], blocks[1]},
                                   (block_pair){blocks[2], blocks[3]});
    for (size_t i = 0; i < held; i++)
        factors_release(cpu->factors, ids[i]);
    return held == wanted;
}

static char *token_of(const cpu_executor *cpu, size_t tile, side side)
{
    block_id id = {side, grid_block(cpu->schedule->grid, tile, side)};
    return cpu->tokens + shape_number(cpu->factors->shape, id);
}

static void submit(cpu_executor *cpu, size_t number, pass_sums *sums)
{
#pragma omp task depend(inout : token_of(cpu, number, USERS)[0], token_of(cpu, number, ITEMS)[0])
    {
        cofi_error error;
        if (!cpu->failed && !run_tile(cpu, number, sums, &error) &&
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
            factors_expect(cpu->factors,
                           (block_id){USERS, grid_block(schedule->grid, tile, USERS)});
    }
}

static bool run_batch(executor *self, const pass *pass, const schedule *schedule,
                      uint64_t *position, pass_sums *sums, cofi_error *error)
{
    cpu_executor *cpu = (cpu_executor *)self;
    uint64_t start = *position, end = batch_end(cpu, schedule, start);
    read_ahead(cpu, schedule, start == 0 ? start : end, batch_end(cpu, schedule, end));
    memset(cpu->sums, 0, (end - start) * sizeof(pass_sums));
    cpu->pass = pass;
    cpu->schedule = schedule;
    cpu->error = error;

    /* Not `single`: libgomp leaks its table of dependences when another thread submits. */
#pragma omp parallel num_threads(cpu->threads)
#pragma omp master
    for (uint64_t at = start; at < end; at++) {
        size_t tile = schedule_tile(schedule, at);
        if (store_ratings(cpu->factors->shape.store, tile) > 0)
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
    tile_cache_close(cpu->tiles);
    for (int thread = 0; thread < cpu->threads; thread++)
        buffer_free(&cpu->negatives[thread]);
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
    cpu->factors = factors;
    cpu->kernels = kernels;
    cpu->threads = threads;
    if ((cpu->tokens = allocate(shape_plane_blocks(factors->shape), 1, error)) &&
        (cpu->tiles = tile_cache_open(factors->shape.store, USERS, threads, spare, error)))
        return &cpu->interface;
    close_executor(&cpu->interface);
    return NULL;
}
