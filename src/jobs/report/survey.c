#include "jobs/report/survey.h"

#include "base/arithmetic.h"
#include "jobs/round_step.h"
#include "store/id_table.h"
#include "store/listing.h"
#include "store/tile_read.h"

#include <math.h>

/* Cells are fine enough to tell the steps of a rating scale apart, and merge if there are none. */
enum { MOST_STEPS = 21, MOST_RANGES = 12, RANGE_CELLS = 32, CELLS = MOST_RANGES * RANGE_CELLS };

typedef struct {
    uint64_t count;
    float value;
} cell;

typedef struct {
    double low, width; /* of the first range */
    int ranges;
    cell cells[CELLS];
    bool is_mixed; /* some cell has more than one value */
} spread;

size_t survey_memory(const store *store)
{
    return (size_t)store->grid.blocks[USERS] * BLOCK_ROWS;
}

static spread spread_for(const cofi_store_info *info)
{
    double width = round_step((info->max - info->min) / (MOST_RANGES - 2));
    double low = floor(info->min / width) * width;
    return (spread){low, width, (int)fmin(fmax(ceil((info->max - low) / width), 1), MOST_RANGES)};
}

static void spread_tile(spread *spread, const tile *tile)
{
    int last = spread->ranges * RANGE_CELLS - 1;
    for (const float *value = tile->ratings; value < tile->ratings + tile->count; value++) {
        double at = (*value - spread->low) / spread->width * RANGE_CELLS;
        cell *cell = &spread->cells[at > last ? last : at > 0 ? (int)at : 0];
        spread->is_mixed |= cell->count++ && cell->value != *value;
        cell->value = *value;
    }
}

static void group_cells(const spread *spread, histogram *values)
{
    size_t steps = 0;
    for (size_t i = 0; i < CELLS; i++)
        steps += spread->cells[i].count > 0;
    if (!spread->is_mixed && steps <= MOST_STEPS) {
        for (const cell *cell = spread->cells; cell < spread->cells + CELLS; cell++)
            if (cell->count)
                histogram_extend(values, cell->value, cell->value, cell->count);
        return;
    }
    for (int i = 0; i < spread->ranges; i++)
        histogram_extend(values, spread->low + i * spread->width,
                         spread->low + (i + 1) * spread->width, 0);
    for (size_t i = 0; i < CELLS; i++)
        values->counts[i / RANGE_CELLS] += spread->cells[i].count;
}

static bool survey_values(histogram *values, const store *store, const job *job, cofi_error *error)
{
    const cofi_store_info *info = &store->record.info;
    bool of_counts = info->counts && info->min >= 0 && info->max > MOST_STEPS, ok = true;
    spread spread = spread_for(info);
    tile_reader reader = {0};
    *values = of_counts ? histogram_of_counts(info->max) : (histogram){0};
    for (size_t number = 0, tiles = grid_tiles(store->grid); ok && number < tiles; number++) {
        tile tile;
        ok = job_progress(job, (cofi_progress){"surveying", "tiles", number, tiles}, error) &&
             tile_read(&reader, store, USERS, number, NULL, &tile, error);
        if (ok && !of_counts)
            spread_tile(&spread, &tile);
        for (size_t i = 0; ok && of_counts && i < tile.count; i++)
            values->counts[histogram_group(values, tile.ratings[i])]++;
    }
    tile_reader_free(&reader);
    if (!of_counts)
        group_cells(&spread, values);
    return ok;
}

static bool survey_activity(survey *survey, const store *store, side side, cofi_error *error)
{
    histogram *activity = &survey->activity[side];
    id_reader reader = {0};
    bool ok = true;
    *activity = histogram_of_counts((double)store_members(store, other_side(side)));
    for (uint32_t block = 0; ok && block < store->grid.blocks[side]; block++) {
        const uint32_t *counts = id_read_counts(&reader, store, side, block, error);
        ok = counts;
        for (uint32_t row = 0; ok && row < store_rows(store, side, block); row++) {
            size_t group = histogram_group(activity, counts[row]);
            activity->counts[group]++;
            if (side == USERS)
                survey->user_groups[place_at(block, row)] = (uint8_t)group;
        }
    }
    id_reader_free(&reader);
    return ok;
}

bool survey_take(survey *survey, const store *store, const job *job, cofi_error *error)
{
    size_t needed = survey_memory(store) + larger(tile_reader_memory(store), ID_READER_BYTES);
    return job_plan(job, needed, 0, &(allowance){0}, error) &&
           (survey->user_groups = allocate(survey_memory(store), 1, error)) &&
           survey_values(&survey->values, store, job, error) &&
           survey_activity(survey, store, USERS, error) &&
           survey_activity(survey, store, ITEMS, error);
}
