/* A store's ids and ratings, handed to a caller one by one. */
#include "store/listing.h"

#include "base/arithmetic.h"
#include "store/id_table.h"
#include "store/tile_read.h"

static bool stopped(cofi_error *error)
{
    return fail(error, COFI_CANCELLED, "stopped while listing");
}

static uint64_t first_index(const store *store, side side, uint32_t block)
{
    uint64_t index = 0;
    while (block-- > 0)
        index += store_rows(store, side, block);
    return index;
}

bool listing_memory(const store *store, side side, size_t *bytes, cofi_error *error)
{
    return id_block_memory(store, side, bytes, error) &&
           (side == USERS || id_titles_memory(store, bytes, error));
}

bool list_blocks(const store *store, side side, const job *job, block_visitor *visit, void *context,
                 cofi_error *error)
{
    id_reader of_ids = {0}, of_titles = {0};
    bool titled = side == ITEMS && store->titles, ok = true;
    for (member_block block = {side}; ok && block.number < store->grid.blocks[side];
         block.number++) {
        block.first_index += block.count;
        block.count = store_rows(store, side, block.number);
        ok = job_progress(
                 job,
                 (cofi_progress){"listing", "ids", block.first_index, store_members(store, side)},
                 error) &&
             (block.ids = id_read_block(&of_ids, store, side, block.number, error)) &&
             (!titled || (block.titles = id_read_titles(&of_titles, store, block.number, error))) &&
             visit(context, &block, error);
    }
    id_reader_free(&of_ids);
    id_reader_free(&of_titles);
    return ok;
}

typedef struct {
    cofi_member_sink *sink;
    void *context;
} delivery;

static bool deliver(void *context, const member_block *block, cofi_error *error)
{
    const delivery *delivery = context;
    for (uint32_t row = 0; row < block->count; row++) {
        cofi_member member = member_in(block, row);
        if (!delivery->sink(delivery->context, &member))
            return stopped(error);
    }
    return true;
}

cofi_status cofi_list_ids(const cofi_store *store, bool of_items, const cofi_runtime *runtime,
                          cofi_member_sink *sink, void *context, cofi_error *error)
{
    side side = of_items ? ITEMS : USERS;
    size_t needed = store_memory(store);
    allowance granted;
    job job;
    bool ok = job_begin(&job, runtime, error) && listing_memory(store, side, &needed, error) &&
              job_plan(&job, needed, 0, &granted, error) &&
              list_blocks(store, side, &job, deliver, &(delivery){sink, context}, error);
    return status_of(ok, error);
}

typedef struct {
    id_reader reader;
    const cofi_text *ids;
    uint64_t first_index;
} named_block;

typedef struct {
    const store *store;
    job job;
    cofi_rating_sink *sink;
    void *context;
    tile_reader tiles;
    named_block users[WINDOW_BLOCKS], items;
    uint64_t done;
} listing;

static bool name_block(const store *store, side side, uint32_t block, named_block *named,
                       cofi_error *error)
{
    named->first_index = first_index(store, side, block);
    return (named->ids = id_read_block(&named->reader, store, side, block, error));
}

static cofi_member member_of(const named_block *block, size_t row)
{
    return (cofi_member){block->ids[row], {"", 0}, block->first_index + row};
}

static bool list_tile(listing *listing, size_t number, const named_block *users, cofi_error *error)
{
    const store *store = listing->store;
    tile tile;
    if (!tile_read(&listing->tiles, store, USERS, number, NULL, &tile, error))
        return false;
    for (size_t run = 0; run < tile.runs; run++) {
        cofi_member user = member_of(users, tile.rows[run]);
        for (size_t at = tile.starts[run]; at < tile.starts[run + 1]; at++) {
            cofi_member item = member_of(&listing->items, tile.columns[at]);
            if (!listing->sink(listing->context, &user, &item, tile.ratings[at]))
                return stopped(error);
        }
    }
    listing->done += tile.count;
    return job_progress(
        &listing->job,
        (cofi_progress){"listing", "ratings", listing->done, store->record.info.ratings}, error);
}

/* Each item block's ids are read once for a whole window of user blocks. */
static bool list_window(listing *listing, uint32_t first, uint32_t count, cofi_error *error)
{
    const store *store = listing->store;
    bool ok = true;
    for (uint32_t i = 0; ok && i < count; i++)
        ok = name_block(store, USERS, first + i, &listing->users[i], error);
    for (uint32_t block = 0; ok && block < store->grid.blocks[ITEMS]; block++) {
        ok = name_block(store, ITEMS, block, &listing->items, error);
        for (uint32_t i = 0; ok && i < count; i++)
            ok = list_tile(listing, grid_tile(store->grid, first + i, block), &listing->users[i],
                           error);
    }
    return ok;
}

cofi_status cofi_list_ratings(const cofi_store *store, const cofi_runtime *runtime,
                              cofi_rating_sink *sink, void *context, cofi_error *error)
{
    listing listing = {store, .sink = sink, .context = context};
    size_t shared = store_memory(store) + tile_reader_memory(store), each = 0;
    allowance granted = {0};
    bool ok = job_begin(&listing.job, runtime, error) &&
              id_block_memory(store, ITEMS, &shared, error) &&
              id_block_memory(store, USERS, &each, error) &&
              job_plan(&listing.job, shared + each, 0, &granted, error);
    uint32_t blocks = store->grid.blocks[USERS],
             width = ok ? (uint32_t)smaller(1 + granted.spare / each, WINDOW_BLOCKS) : 0;
    for (uint32_t first = 0; ok && first < blocks; first += width)
        ok = list_window(&listing, first, (uint32_t)smaller(width, blocks - first), error);
    tile_reader_free(&listing.tiles);
    id_reader_free(&listing.items.reader);
    for (size_t i = 0; i < WINDOW_BLOCKS; i++)
        id_reader_free(&listing.users[i].reader);
    return status_of(ok, error);
}
