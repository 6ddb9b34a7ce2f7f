#include "train/validation_pack.h"

#include "base/arithmetic.h"
#include "query/pairs.h"
#include "query/score.h"
#include "store/tile_read.h"

typedef struct {
    pack_writer *pack;
    size_t slices, held;
    entry slice[SLICE_PAIRS];
} writing;

static bool end_slice(writing *writing, cofi_error *error)
{
    size_t count = writing->held;
    writing->held = 0;
    return count == 0 || pack_put(writing->pack, writing->slices++, writing->slice,
                                  count * sizeof(entry), count, error);
}

static bool put_entry(writing *writing, entry entry, cofi_error *error)
{
    writing->slice[writing->held++] = entry;
    return writing->held < SLICE_PAIRS || end_slice(writing, error);
}

static bool put_batch(void *writing, const pair_batch *batch, cofi_error *error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < batch->count; i++)
        ok = put_entry(writing, batch->on_grid[i], error);
    return ok;
}

static bool put_tile(writing *writing, grid grid, size_t number, const tile *tile,
                     cofi_error *error)
{
    bool ok = true;
    for (size_t run = 0; run < tile->runs; run++)
        for (size_t at = tile->starts[run]; ok && at < tile->starts[run + 1]; at++)
            ok = put_entry(writing,
                           (entry){{place_at(grid_block(grid, number, USERS), tile->rows[run]),
                                    place_at(grid_block(grid, number, ITEMS), tile->columns[at])},
                                   tile->ratings[at]},
                           error);
    return ok;
}

/* In the order of pairs_read: a window of user blocks at a time, so that scoring pages little. */
static bool put_holdout(writing *writing, store inverted, cofi_error *error)
{
    grid grid = inverted.grid;
    tile_reader reader = {0};
    uint64_t held_out = 0;
    bool ok = inverted.holdout.is_inverted = true;
    for (uint64_t position = 0; ok && position < grid_tiles(grid); position++) {
        size_t number = grid_tile_by_windows(grid, position);
        tile tile;
        ok = tile_read(&reader, &inverted, USERS, number, NULL, &tile, error) &&
             put_tile(writing, grid, number, &tile, error);
        held_out += ok ? tile.count : 0;
    }
    tile_reader_free(&reader);
    return ok && ((held_out > 0 && held_out < inverted.record.info.ratings) ||
                  fail(error, COFI_BAD_INPUT,
                       "there are too few ratings to hold that share of them out"));
}

bool validation_write(const store *store, const cofi_input *ratings, reading reading,
                      const job *job, folder *folder, pack_name *name, cofi_error *error)
{
    writing *writing = allocate(1, sizeof *writing, error);
    if (!writing)
        return false;
    allowance granted = {0};
    /* A holdout needs less than the training that follows, which refuses a budget for both. */
    bool ok =
        (!ratings || job_plan(job, sizeof *writing + pairs_shared_memory(store),
                              pairs_thread_memory(), &granted, error)) &&
        (writing->pack = pack_create(folder, "validation", error)) &&
        (ratings ? pairs_read(store,
                              (pair_request){ratings, reading, put_batch, writing, WINDOW_BLOCKS},
                              job, granted, error)
                 : put_holdout(writing, *store, error)) &&
        end_slice(writing, error) && pack_finish(writing->pack, writing->slices, name, error);
    pack_writer_close(writing->pack);
    free(writing);
    return ok;
}

const entry *validation_read(const pack *validation, size_t slice, const store *store, buffer *room,
                             cofi_error *error)
{
    if (!pack_read(validation, slice, room, error))
        return NULL;
    const entry *pairs = room->data;
    size_t count = validation->parts[slice].count;
    bool sound = room->size == count * sizeof *pairs;
    for (size_t i = 0; sound && i < count; i++)
        for (side side = USERS; side <= ITEMS; side++)
            sound &= pairs[i].of[side] == NOWHERE || store_has(store, side, pairs[i].of[side]);
    return sound || fail_damaged(error, validation->file->path, "it does not match the model")
               ? pairs
               : NULL;
}
