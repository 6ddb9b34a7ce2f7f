#include "store/stored_rows.h"

#include "base/arithmetic.h"
#include "base/pipeline.h"
#include "input/stamp.h"
#include "store/tile_read.h"

typedef struct {
    tile_reader reader;
    buffer entries;
    grouped_entries grouped;
} lane;

typedef struct {
    const store *store;
    census *const *census;
    tiler *tiler;
    const job *job;
    lane *lanes;
    uint64_t done;

    /* A window of user blocks and one item block, with the new place of each of their rows. */
    uint32_t first_users, items;
    buffer of_users[WINDOW_BLOCKS], of_items;
} sorting;

size_t stored_rows_memory(const store *store)
{
    return sizeof(place[WINDOW_BLOCKS + 1][BLOCK_ROWS]) + tile_reader_memory(store) +
           2 * sizeof(stamped_entry) * store->most_ratings;
}

static size_t tile_of(const sorting *sorting, const turn *turn)
{
    return grid_tile(sorting->store->grid, sorting->first_users + (uint32_t)turn->number,
                     sorting->items);
}

static bool group_tile(void *context, turn *turn, cofi_error *error)
{
    const sorting *sorting = context;
    lane *lane = &sorting->lanes[turn->lane];
    const place *of_user = sorting->of_users[turn->number].data, *of_item = sorting->of_items.data;
    tile tile;
    if (!tile_read(&lane->reader, sorting->store, USERS, tile_of(sorting, turn), NULL, &tile,
                   error))
        return false;
    stamped_entry *entries = buffer_resize(&lane->entries, tile.count * sizeof *entries, error);
    for (size_t run = 0; entries && run < tile.runs; run++)
        for (size_t at = tile.starts[run]; at < tile.starts[run + 1]; at++)
            entries[at] = (stamped_entry){
                {{of_user[tile.rows[run]], of_item[tile.columns[at]]}, tile.ratings[at]}, NO_STAMP};
    return entries && tiler_group(sorting->tiler, entries, tile.count, &lane->grouped, error);
}

static bool add_tile(void *context, turn *turn, cofi_error *error)
{
    sorting *sorting = context;
    const store *store = sorting->store;
    sorting->done += store_ratings(store, tile_of(sorting, turn));
    return tiler_add(sorting->tiler, &sorting->lanes[turn->lane].grouped, error) &&
           job_progress(
               sorting->job,
               (cofi_progress){"rebuilding", "ratings", sorting->done, store->record.info.ratings},
               error);
}

static bool sort_window(sorting *sorting, int threads, cofi_error *error)
{
    grid grid = sorting->store->grid;
    size_t width = smaller(WINDOW_BLOCKS, grid.blocks[USERS] - sorting->first_users);
    bool ok = true;
    for (size_t i = 0; ok && i < width; i++)
        ok = census_places(sorting->census[USERS], sorting->first_users + i, &sorting->of_users[i],
                           error);
    for (sorting->items = 0; ok && sorting->items < grid.blocks[ITEMS]; sorting->items++)
        ok = census_places(sorting->census[ITEMS], sorting->items, &sorting->of_items, error) &&
             pipeline_run((pipeline){NULL, group_tile, add_tile, sorting}, width, threads, error);
    return ok;
}

bool stored_rows_sort(const store *store, census *const census[SIDES], tiler *tiler, const job *job,
                      int threads, cofi_error *error)
{
    sorting sorting = {store, census, tiler, job, allocate((size_t)threads, sizeof(lane), error)};
    if (!sorting.lanes)
        return false;
    bool ok = true;
    for (; ok && sorting.first_users < store->grid.blocks[USERS];
         sorting.first_users += WINDOW_BLOCKS)
        ok = sort_window(&sorting, threads, error);
    for (lane *next = sorting.lanes; next < sorting.lanes + threads; next++) {
        tile_reader_free(&next->reader);
        buffer_free(&next->entries);
        grouped_entries_free(&next->grouped);
    }
    for (size_t i = 0; i < WINDOW_BLOCKS; i++)
        buffer_free(&sorting.of_users[i]);
    buffer_free(&sorting.of_items);
    free(sorting.lanes);
    return ok;
}
