#include "train/start.h"

#include "base/random.h"
#include "model/settings.h"
#include "store/id_table.h"
#include "store/tile_read.h"

#include <math.h>

/* A row's steps shrink once it has about this many ratings to learn from. */
static const float pace_ratings = 50;

static void start_rows(factor_block block, block_id id, const uint32_t *counts,
                       const cofi_settings *settings)
{
    uint64_t key = random_at((uint64_t)settings->seed, id.side);
    bool paced = settings->schedule == COFI_SCHEDULE_LINEAR, moves = !is_frozen(settings, id.side);
    for (uint32_t row = 0; row < block.count; row++) {
        float ratings = (float)counts[row],
              spread = moves && ratings > 0 ? (float)settings->init_std : 0;
        block.terms[row] = (row_terms){.pace = !moves  ? 0
                                               : paced ? 1 / sqrtf(1 + ratings / pace_ratings)
                                                       : 1,
                                       .share = ratings > 0 ? 1 / ratings : 0,
                                       .ratings = ratings};
        uint64_t row_key = random_at(key, place_at(id.block, row));
        float *values = block.rows + (size_t)row * block.stride;
        for (int k = 0; k < settings->rank; k++)
            values[k] = spread * random_normal(random_at(row_key, (uint64_t)k));
        for (int k = 0; settings->nonnegative && k < settings->rank; k++)
            values[k] = fabsf(values[k]);
        /* A diverged run leaves NaN in the padding too. */
        memset(values + settings->rank, 0,
               (block.stride - (size_t)settings->rank) * sizeof *values);
    }
}

static bool start_block(const void *settings, const factors *factors, block_id id,
                        const factor_block blocks[MOST_PLANES], block_sums *sums, cofi_error *error)
{
    (void)sums;
    id_reader ids = {0};
    const uint32_t *counts = id_read_counts(&ids, factors->shape.store, id.side, id.block, error);
    if (counts)
        start_rows(blocks[PARAMETERS], id, counts, settings);
    id_reader_free(&ids);
    return counts;
}

typedef struct {
    tile_reader reader;
    double sums[BLOCK_ROWS];
} averaging;

static bool average_items(averaging *work, const store *store, uint32_t number, factor_block items,
                          cofi_error *error)
{
    memset(work->sums, 0, sizeof work->sums);
    for (uint32_t users = 0; users < store->grid.blocks[USERS]; users++) {
        size_t at = grid_tile(store->grid, users, number);
        tile tile = {0};
        if (store_ratings(store, at) &&
            !tile_read(&work->reader, store, ITEMS, at, NULL, &tile, error))
            return false;
        for (size_t run = 0; run < tile.runs; run++)
            for (size_t i = tile.starts[run]; i < tile.starts[run + 1]; i++)
                work->sums[tile.rows[run]] += tile.ratings[i];
    }
    for (size_t row = 0; row < items.count; row++)
        if (items.terms[row].ratings > 0)
            items.terms[row].bias =
                (float)(work->sums[row] / items.terms[row].ratings - store->record.info.mean);
    return true;
}

static bool set_item_means(const factors *factors, cofi_error *error)
{
    const store *store = factors->shape.store;
    averaging *work = allocate(1, sizeof *work, error);
    if (!work)
        return false;
    bool ok = true;
    for (block_id id = {ITEMS}; ok && id.block < store->grid.blocks[ITEMS]; id.block++) {
        factor_block items;
        if ((ok = factors_acquire(factors, id, &items, error))) {
            ok = average_items(work, store, id.block, items, error);
            factors_release(factors, id);
        }
    }
    tile_reader_free(&work->reader);
    free(work);
    return ok;
}

size_t start_memory(const store *store, const cofi_settings *settings)
{
    return settings->model == COFI_MODEL_ITEM_MEAN ? sizeof(averaging) + tile_reader_memory(store)
                                                   : 0;
}

bool workspace_start(const workspace *workspace, const cofi_settings *settings, cofi_error *error)
{
    block_task task = {start_block, settings, .changes = PLANE(PARAMETERS)};
    return workspace_each_block(workspace, task, NULL, error) &&
           (settings->model != COFI_MODEL_ITEM_MEAN || set_item_means(workspace->factors, error));
}

bool workspace_open_with(workspace *workspace, workspace_request request, const given_rows *given,
                         import_rule rule, job *job, uint64_t matched[SIDES], cofi_error *error)
{
    allowance granted;
    if (!workspace_plan(request, job, &granted, error))
        return false;
    job->held += granted.spare / 4;
    return workspace_open(workspace, request, job, error) &&
           workspace_start(workspace, request.settings, error) &&
           import_rows(given, workspace->factors, rule, granted.spare / 4, matched, error);
}
