#include "train/cpu/runner.h"

#include "base/arithmetic.h"
#include "base/random.h"
#include "store/tile_cache.h"
#include "train/cpu/negatives.h"

#include <omp.h>

enum { BATCH_FLOATS = 1 << 30 }; /* of factor rows, for each thread */

struct runner {
    const factors *factors;
    const kernels *kernels;
    tile_cache *tiles;
    int threads;
    buffer negatives[];
};

uint64_t batch_end(factor_shape shape, const schedule *schedule, uint64_t start, int threads)
{
    uint64_t limit = smaller(start + BATCH_TILES, grid_tiles(schedule->grid)), end = start;
    for (uint64_t floats = 0; end < limit && floats < (uint64_t)threads * BATCH_FLOATS; end++)
        floats += (uint64_t)store_ratings(shape.store, schedule_tile(schedule, end)) *
                  shape_stride(shape);
    return end;
}

runner *runner_open(const factors *factors, const kernels *kernels, int threads, size_t spare,
                    cofi_error *error)
{
    runner *made = allocate(1, sizeof *made + (size_t)threads * sizeof(buffer), error);
    if (!made)
        return NULL;
    *made = (runner){factors, kernels,
                     tile_cache_open(factors->shape.store, USERS, threads, spare, error), threads};
    if (made->tiles)
        return made;
    free(made);
    return NULL;
}

void runner_close(runner *runner)
{
    if (!runner)
        return;
    tile_cache_close(runner->tiles);
    for (int thread = 0; thread < runner->threads; thread++)
        buffer_free(&runner->negatives[thread]);
    free(runner);
}

static purpose purpose_of(const pass *pass, block_id id)
{
    return is_descent(pass->kind) || id.plane == GRADIENT ? TO_WRITE : TO_READ;
}

bool runner_run(runner *runner, const batch *batch, size_t number, pass_sums *sums,
                cofi_error *error)
{
    block_id ids[PASS_BLOCKS];
    factor_block blocks[PASS_BLOCKS] = {0};
    size_t wanted = pass_blocks(&batch->pass, batch->schedule.grid, number, ids), held = 0;
    tile tile;
    if (!tile_cache_get(runner->tiles, omp_get_thread_num(), number, NULL, &tile, error))
        return false;
    const store *store = runner->factors->shape.store;
    if (batch->pass.kind == PASS_PAIRS &&
        !draw_negatives(&tile, store_rows(store, ITEMS, ids[ITEMS].block),
                        liking_for(&store->record.info),
                        random_at(batch->schedule.key, SIDES + number),
                        &runner->negatives[omp_get_thread_num()], error))
        return false;
    while (held < wanted &&
           factors_acquire_for(runner->factors, ids[held], purpose_of(&batch->pass, ids[held]),
                               &blocks[held], error))
        held++;
    if (held == wanted)
        *sums = runner->kernels->pass(&batch->pass, &tile, (block_pair){blocks[0], blocks[1]},
                                      (block_pair){blocks[2], blocks[3]});
    for (size_t i = 0; i < held; i++)
        factors_release(runner->factors, ids[i]);
    return held == wanted;
}

void runner_expect(const runner *runner, const schedule *schedule, uint64_t position)
{
    uint64_t window_tiles = (uint64_t)schedule->width * schedule->grid.blocks[ITEMS];
    size_t tile = schedule_tile(schedule, position);
    tile_cache_expect(runner->tiles, tile);
    if (position % window_tiles < schedule->width)
        factors_expect(runner->factors, (block_id){USERS, grid_block(schedule->grid, tile, USERS)});
}
