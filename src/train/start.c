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
        /* A diverged run leaves NaN in the padding too. */
        memset(values, 0, block.stride * sizeof *values);
        for (int k = 0; spread > 0 && k < settings->rank; k++)
            values[k] = spread * random_normal(random_at(row_key, (uint64_t)k));
        for (int k = 0; settings->nonnegative && k < settings->rank; k++)
            values[k] = fabsf(values[k]);
    }
}

typedef struct {
    tile_reader reader;
    uint32_t counts[BLOCK_ROWS];
    double sums[BLOCK_ROWS];
} tally;

static bool tally_rows(tally *tally, const store *store, block_id id, cofi_error *error)
{
    for (uint32_t other = 0; other < store->grid.blocks[other_side(id.side)]; other++) {
        tile tile;
        if (!tile_read(&tally->reader, store, id.side,
                       grid_crossing(store->grid, id.side, id.block, other), NULL, &tile, error))
            return false;
        for (size_t run = 0; run < tile.runs; run++) {
            tally->counts[tile.rows[run]] += tile.starts[run + 1] - tile.starts[run];
            for (size_t at = tile.starts[run]; at < tile.starts[run + 1]; at++)
                tally->sums[tile.rows[run]] += tile.ratings[at];
        }
    }
    return true;
}

static bool has_means(const cofi_settings *settings, side side)
{
    return side == ITEMS && settings->model == COFI_MODEL_ITEM_MEAN;
}

/* The id table has neither the means, nor the counts that a holdout leaves. */
static bool start_from_tiles(const cofi_settings *settings, const store *store, block_id id,
                             factor_block block, cofi_error *error)
{
    tally *tally = allocate(1, sizeof *tally, error);
    if (!tally)
        return false;
    bool ok = tally_rows(tally, store, id, error);
    start_rows(block, id, tally->counts, settings);
    for (size_t row = 0; has_means(settings, id.side) && row < block.count; row++)
        if (tally->counts[row])
            block.terms[row].bias =
                (float)(tally->sums[row] / tally->counts[row] - store->record.info.mean);
    tile_reader_free(&tally->reader);
    free(tally);
    return ok;
}

typedef struct {
    const cofi_settings *settings;
    const store *store;
} starting;

static bool start_block(const void *context, block_id id, const factor_block blocks[MOST_PLANES],
                        double *sums, cofi_error *error)
{
    (void)sums;
    const cofi_settings *settings = ((const starting *)context)->settings;
    const store *store = ((const starting *)context)->store;
    if (store->holdout.span || has_means(settings, id.side))
        return start_from_tiles(settings, store, id, blocks[PARAMETERS], error);
    id_reader ids = {0};
    const uint32_t *counts = id_read_counts(&ids, store, id.side, id.block, error);
    if (counts)
        start_rows(blocks[PARAMETERS], id, counts, settings);
    id_reader_free(&ids);
    return counts;
}

size_t start_thread_memory(const store *store, const cofi_settings *settings)
{
    return store->holdout.span || has_means(settings, ITEMS)
               ? sizeof(tally) + tile_reader_memory(store)
               : ID_READER_BYTES;
}

bool workspace_start(const workspace *workspace, const cofi_settings *settings, cofi_error *error)
{
    block_pass pass = {start_block,
                       &(starting){settings, workspace->factors->shape.store},
                       {.replaces = PLANE(PARAMETERS)}};
    return workspace_each_block(workspace, pass, NULL, error);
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
