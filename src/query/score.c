#include "query/score.h"

#include "model/settings.h"

#include <math.h>

enum { PREFETCH_PAIRS = 12 };

scorer scorer_for(const factors *factors, const cofi_settings *settings)
{
    const cofi_store_info *ratings = &factors->shape.store->record.info;
    bool clipped = settings->model == COFI_MODEL_BIASED;
    return (scorer){.factors = factors,
                    .kernels = kernels_get(kernels_best()),
                    .mean = settings_mean(settings, ratings),
                    .min = clipped ? (float)ratings->min : -INFINITY,
                    .max = clipped ? (float)ratings->max : INFINITY};
}

static const float *row_in(factor_block block, place place)
{
    return block.rows + (size_t)row_of(place) * block.stride;
}

/* A side whose ids are unknown has a block without rows. */
static void score_tile(const scorer *scorer, const factor_block blocks[SIDES], const entry *pairs,
                       size_t count, float *scores)
{
    factor_block users = blocks[USERS], items = blocks[ITEMS];
    for (size_t i = 0; i < count; i++) {
        place user = pairs[i].of[USERS], item = pairs[i].of[ITEMS];
        float score = scorer->mean + (users.rows ? users.terms[row_of(user)].bias : 0) +
                      (items.rows ? items.terms[row_of(item)].bias : 0);
        if (users.rows && items.rows) {
            entry ahead = pairs[i + PREFETCH_PAIRS < count ? i + PREFETCH_PAIRS : i];
            __builtin_prefetch(row_in(users, ahead.of[USERS]));
            __builtin_prefetch(row_in(items, ahead.of[ITEMS]));
            score += scorer->kernels->dot(row_in(users, user), row_in(items, item), users.stride);
        }
        scores[i] = score < scorer->min ? scorer->min : score > scorer->max ? scorer->max : score;
    }
}

static bool score_in_one_tile(const scorer *scorer, const entry *pairs, size_t count, float *scores,
                              cofi_error *error)
{
    factor_block blocks[SIDES] = {0};
    bool ok = true;
    for (side side = USERS; ok && side <= ITEMS; side++)
        ok = pairs->of[side] == NOWHERE ||
             factors_acquire(scorer->factors, (block_id){side, block_of(pairs->of[side])},
                             &blocks[side], error);
    if (ok)
        score_tile(scorer, blocks, pairs, count, scores);
    for (side side = USERS; side <= ITEMS; side++)
        if (blocks[side].rows)
            factors_release(scorer->factors, (block_id){side, block_of(pairs->of[side])});
    return ok;
}

static bool same_tile(entry a, entry b)
{
    return block_of(a.of[USERS]) == block_of(b.of[USERS]) &&
           block_of(a.of[ITEMS]) == block_of(b.of[ITEMS]);
}

bool score_pairs(const scorer *scorer, const entry *pairs, size_t count, float *scores,
                 cofi_error *error)
{
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && same_tile(pairs[start], pairs[end]))
            end++;
        if (!score_in_one_tile(scorer, pairs + start, end - start, scores + start, error))
            return false;
    }
    return true;
}
