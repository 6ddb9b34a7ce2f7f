#include "jobs/report/own_pairs.h"

#include "model/settings.h"
#include "query/score.h"
#include "store/tile_read.h"
#include "train/validation.h"
#include "train/validation_pack.h"

enum { BATCH_PAIRS = 4 * SLICE_PAIRS };

typedef struct {
    const cofi_model *model;
    const job *job;
    pair_visitor *visit;
    void *context;

    size_t count;
    entry pairs[BATCH_PAIRS];
    uint32_t position[BATCH_PAIRS];
    float scores[BATCH_PAIRS];
} batching;

size_t own_pairs_memory(const cofi_model *model)
{
    return sizeof(batching) +
           (model->validation ? SLICE_PAIRS * sizeof(entry) : tile_reader_memory(model->store));
}

static bool end_batch(batching *batching, cofi_error *error)
{
    pair_batch batch = {batching->count, NULL, batching->pairs, batching->pairs, batching->position,
                        batching->scores};
    batching->count = 0;
    return batch.count == 0 || batching->visit(batching->context, &batch, error);
}

static bool put_pair(batching *batching, entry pair, cofi_error *error)
{
    const cofi_model *model = batching->model;
    if (solver_is(&model->settings, IMPLICIT) && !validation_ranks(model->store, pair.of[USERS]))
        return true;
    batching->position[batching->count] = (uint32_t)batching->count;
    batching->pairs[batching->count++] = pair;
    return batching->count < BATCH_PAIRS || end_batch(batching, error);
}

static bool put_validation(batching *batching, cofi_error *error)
{
    const pack *held_out = batching->model->validation;
    buffer room = {0};
    bool ok = true;
    for (size_t slice = 0; ok && slice < held_out->count; slice++) {
        const entry *pairs = validation_read(held_out, slice, batching->model->store, &room, error);
        ok = pairs &&
             job_progress(batching->job,
                          (cofi_progress){"measuring", "slices", slice, held_out->count}, error);
        for (size_t i = 0; ok && i < held_out->parts[slice].count; i++)
            ok = put_pair(batching, pairs[i], error);
    }
    buffer_free(&room);
    return ok;
}

static bool put_tile(batching *batching, size_t number, const tile *tile, cofi_error *error)
{
    grid grid = batching->model->store->grid;
    uint32_t users = grid_block(grid, number, USERS), items = grid_block(grid, number, ITEMS);
    bool ok = true;
    for (size_t run = 0; run < tile->runs; run++)
        for (size_t at = tile->starts[run]; ok && at < tile->starts[run + 1]; at++)
            ok = put_pair(
                batching,
                (entry){{place_at(users, tile->rows[run]), place_at(items, tile->columns[at])},
                        tile->ratings[at]},
                error);
    return ok;
}

static bool put_training(batching *batching, cofi_error *error)
{
    const store *store = batching->model->store;
    tile_reader reader = {0};
    bool ok = true;
    for (uint64_t done = 0, tiles = grid_tiles(store->grid); ok && done < tiles; done++) {
        size_t number = grid_tile_by_windows(store->grid, done);
        tile tile;
        ok = job_progress(batching->job, (cofi_progress){"measuring", "tiles", done, tiles},
                          error) &&
             tile_read(&reader, store, USERS, number, NULL, &tile, error) &&
             put_tile(batching, number, &tile, error);
    }
    tile_reader_free(&reader);
    return ok;
}

bool own_pairs_visit(const cofi_model *model, const job *job, pair_visitor *visit, void *context,
                     cofi_error *error)
{
    batching *batching = allocate(1, sizeof *batching, error);
    if (!batching)
        return false;
    batching->model = model;
    batching->job = job;
    batching->visit = visit;
    batching->context = context;
    bool ok = (model->validation ? put_validation : put_training)(batching, error) &&
              end_batch(batching, error);
    free(batching);
    return ok;
}
