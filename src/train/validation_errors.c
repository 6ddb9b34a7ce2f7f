#include "train/validation_errors.h"

#include "base/arithmetic.h"
#include "base/pipeline.h"
#include "query/scoring.h"
#include "train/validation_pack.h"

typedef struct {
    buffer pairs, scores;
    error_sums sums;
} lane;

typedef struct {
    const pack *held_out;
    const scorer *scorer;
    int threads;
    error_sums *sums;
    lane *lanes;
} predicting;

static const entry *read_slice(const predicting *predicting, size_t slice, buffer *room,
                               cofi_error *error)
{
    return validation_read(predicting->held_out, slice, predicting->scorer->factors->shape.store,
                           room, error);
}

static bool score_slice(void *context, turn *turn, cofi_error *error)
{
    const predicting *predicting = context;
    lane *lane = &predicting->lanes[turn->lane];
    size_t count = predicting->held_out->parts[turn->number].count;
    const entry *pairs = read_slice(predicting, turn->number, &lane->pairs, error);
    float *scores = pairs ? buffer_resize(&lane->scores, count * sizeof *scores, error) : NULL;
    if (!scores || !score_pairs(predicting->scorer, pairs, count, scores, error))
        return false;
    error_sums sums = {0};
    for (size_t i = 0; i < count; i++)
        errors_add(&sums, scores[i], pairs[i].rating, predicting->scorer->gives_chance);
    lane->sums = sums;
    return true;
}

static bool add_slice(void *context, turn *turn, cofi_error *error)
{
    (void)error;
    predicting *predicting = context;
    errors_merge(predicting->sums, predicting->lanes[turn->lane].sums);
    return true;
}

static bool sum_as_stored(predicting *predicting, cofi_error *error)
{
    if (!(predicting->lanes = allocate((size_t)predicting->threads, sizeof(lane), error)))
        return false;
    bool ok = pipeline_run((pipeline){NULL, score_slice, add_slice, predicting},
                           predicting->held_out->count, predicting->threads, error);
    for (int i = 0; i < predicting->threads; i++) {
        buffer_free(&predicting->lanes[i].pairs);
        buffer_free(&predicting->lanes[i].scores);
    }
    free(predicting->lanes);
    return ok;
}

/* Scores the slices from `first` up to `end` as one batch, in the sorter's order. */
static bool sum_batch(const predicting *predicting, pair_sorter *sorter, size_t first, size_t end,
                      cofi_error *error)
{
    buffer room = {0}, pairs = {0};
    bool ok = true;
    for (size_t slice = first; ok && slice < end; slice++)
        ok = read_slice(predicting, slice, &room, error) &&
             buffer_append(&pairs, room.data, room.size, error);
    pair_batch batch = {pairs.size / sizeof(entry), NULL, pairs.data};
    ok = ok && pair_sort(sorter, NULL, &batch, error) &&
         score_batch(predicting->scorer, &batch, predicting->threads, error);
    for (size_t slice = first, at = 0; ok && slice < end; slice++) {
        error_sums sums = {0};
        for (size_t last = at + predicting->held_out->parts[slice].count; at < last; at++)
            errors_add(&sums, batch.scores[batch.position[at]], batch.as_read[at].rating,
                       predicting->scorer->gives_chance);
        errors_merge(predicting->sums, sums);
    }
    buffer_free(&room);
    buffer_free(&pairs);
    return ok;
}

/* Sorts `slices` slices at a time, in memory that the pager gives up for the purpose. */
static bool sum_sorted(const predicting *predicting, size_t slices, size_t capacity,
                       cofi_error *error)
{
    const factors *factors = predicting->scorer->factors;
    size_t count = predicting->held_out->count;
    pair_sorter sorter = {factors->shape.store->grid,
                          scoring_window(factors->shape, capacity, predicting->threads)};
    bool ok = pager_resize(factors->pager, capacity, error);
    for (size_t first = 0; ok && first < count; first += slices)
        ok = sum_batch(predicting, &sorter, first, smaller(first + slices, count), error);
    pair_sorter_free(&sorter);
    memory_trim();
    return pager_resize(factors->pager, factors->capacity, error) && ok;
}

/* The stored order has windows of one size. Where blocks are paged, the budget should set it. */
bool validation_sum_errors(const pack *held_out, const scorer *scorer, int threads,
                           error_sums *sums, cofi_error *error)
{
    const factors *factors = scorer->factors;
    predicting predicting = {held_out, scorer, threads, sums};
    size_t slice_bytes = (size_t)SLICE_PAIRS * PAIR_BYTES,
           fixed = pair_sorter_memory(factors->shape.store->grid);
    size_t needed = (size_t)threads * shape_thread_capacity(factors->shape) + fixed;
    size_t spare = factors->capacity - smaller(needed, factors->capacity);
    size_t slices = smaller(spare / 8 / slice_bytes, held_out->count);
    return pager_evicts(factors->pager) && slices > 0
               ? sum_sorted(&predicting, slices, factors->capacity - fixed - slices * slice_bytes,
                            error)
               : sum_as_stored(&predicting, error);
}
