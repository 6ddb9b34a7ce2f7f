#include "train/start.h"

#include "base/random.h"
#include "store/id_table.h"

#include <math.h>

/* A row's steps shrink once it has about this many ratings to learn from. */
static const float pace_ratings = 50;

static void start_rows(factor_block block, block_id id, const uint32_t *counts,
                       const cofi_settings *settings)
{
    uint64_t key = random_at((uint64_t)settings->seed, id.side);
    bool paced = settings->schedule == COFI_SCHEDULE_LINEAR;
    for (uint32_t row = 0; row < block.count; row++) {
        float ratings = (float)counts[row], spread = ratings > 0 ? (float)settings->init_std : 0;
        block.terms[row] = (row_terms){.pace = paced ? 1 / sqrtf(1 + ratings / pace_ratings) : 1,
                                       .share = ratings > 0 ? 1 / ratings : 0,
                                       .ratings = ratings};
        uint64_t row_key = random_at(key, place_at(id.block, row));
        float *values = block.rows + (size_t)row * block.stride;
        for (int k = 0; k < settings->rank; k++)
            values[k] = spread * random_normal(random_at(row_key, (uint64_t)k));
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

bool workspace_start(const workspace *workspace, const cofi_settings *settings, cofi_error *error)
{
    block_task task = {start_block, settings, .changes = PLANE(PARAMETERS)};
    return workspace_each_block(workspace, task, NULL, error);
}
