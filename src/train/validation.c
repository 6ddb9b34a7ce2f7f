#include "train/validation.h"

#include "base/arithmetic.h"
#include "base/pipeline.h"
#include "query/pairs.h"

#include <math.h>

typedef struct {
    pack_writer *pack;
    size_t slices;
} writing;

static bool write_slices(void *context, const pair_batch *batch, cofi_error *error)
{
    writing *writing = context;
    for (size_t start = 0; start < batch->count; start += SLICE_PAIRS) {
        size_t count = smaller(SLICE_PAIRS, batch->count - start);
        if (!pack_put(writing->pack, writing->slices++, batch->on_grid + start,
                      count * sizeof(entry), count, error))
            return false;
    }
    return true;
}

bool validation_write(const store *store, const cofi_input *ratings, const job *job, folder *folder,
                      pack_name *name, cofi_error *error)
{
    writing writing = {0};
    allowance granted;
    bool ok = job_plan(job, pairs_shared_memory(store), pairs_thread_memory(), &granted, error) &&
              (writing.pack = pack_create(folder, "validation", error)) &&
              pairs_read(store, (pair_request){ratings, READ_RATINGS, write_slices, &writing}, job,
                         granted, error) &&
              pack_finish(writing.pack, writing.slices, name, error);
    pack_writer_close(writing.pack);
    return ok;
}

typedef struct {
    buffer pairs, scores;
    double squares;
} lane;

typedef struct {
    const pack *pack;
    const scorer *scorer;
    lane *lanes;
    double squares, count;
} validating;

static bool all_in_store(const store *store, const entry *pairs, size_t count)
{
    for (size_t i = 0; i < count; i++)
        for (side side = USERS; side <= ITEMS; side++)
            if (pairs[i].of[side] != NOWHERE && !store_has(store, side, pairs[i].of[side]))
                return false;
    return true;
}

static bool score_slice(void *context, turn *turn, cofi_error *error)
{
    const validating *validating = context;
    lane *lane = &validating->lanes[turn->lane];
    if (!pack_read(validating->pack, turn->number, &lane->pairs, error))
        return false;
    const entry *pairs = lane->pairs.data;
    size_t count = lane->pairs.size / sizeof *pairs;
    if (!all_in_store(validating->scorer->factors->shape.store, pairs, count))
        return fail_damaged(error, validating->pack->file->path, "it does not match the model");
    float *scores = buffer_resize(&lane->scores, count * sizeof *scores, error);
    if (!scores || !score_pairs(validating->scorer, pairs, count, scores, error))
        return false;
    double squares = 0;
    for (size_t i = 0; i < count; i++)
        squares += pow((double)scores[i] - pairs[i].rating, 2);
    lane->squares = squares;
    return true;
}

static bool add_slice(void *context, turn *turn, cofi_error *error)
{
    (void)error;
    validating *validating = context;
    validating->squares += validating->lanes[turn->lane].squares;
    validating->count += validating->pack->parts[turn->number].count;
    return true;
}

bool validation_rmse(const pack *validation, const scorer *scorer, int threads, double *rmse,
                     cofi_error *error)
{
    validating validating = {validation, scorer, allocate((size_t)threads, sizeof(lane), error)};
    if (!validating.lanes)
        return false;
    bool ok = pipeline_run((pipeline){NULL, score_slice, add_slice, &validating}, validation->count,
                           threads, error);
    for (int i = 0; i < threads; i++) {
        buffer_free(&validating.lanes[i].pairs);
        buffer_free(&validating.lanes[i].scores);
    }
    free(validating.lanes);
    *rmse = sqrt(validating.squares / validating.count);
    return ok;
}
