#include "query/score.h"

#include <math.h>

enum { PREFETCH_PAIRS = 12 };

/* The highest predicted ratings alone are of obscure items, and much the same for everyone. */
static const double usual_popularity = 0.5;

scorer scorer_for(const factors *factors, const cofi_settings *settings)
{
    const cofi_store_info *ratings = &factors->shape.store->record.info;
    bool gives_chance = settings->loss == COFI_LOSS_LOGISTIC;
    bool clipped =
        settings->model == COFI_MODEL_BIASED && !gives_chance && !solver_is(settings, IMPLICIT);
    return (scorer){.factors = factors,
                    .kernels = kernels_get(kernels_best()),
                    .mean = settings_mean(settings, ratings),
                    .min = clipped ? (float)ratings->min : -INFINITY,
                    .max = clipped ? (float)ratings->max : INFINITY,
                    .gives_chance = gives_chance};
}

scorer model_scorer(const cofi_model *model)
{
    scorer scorer = scorer_for(&(factors){model_shape(model)}, &model->settings);
    scorer.factors = NULL;
    return scorer;
}

scorer ranking_scorer(const factors *factors, const cofi_settings *settings, double popularity)
{
    scorer scorer = scorer_for(factors, settings);
    double deviation = factors->shape.store->record.info.deviation;
    bool is_in_ratings = !scorer.gives_chance && !solver_is(settings, IMPLICIT) && deviation > 0;
    if (isnan(popularity))
        popularity = solver_is(settings, IMPLICIT) ? 0 : usual_popularity;
    scorer.popularity = (float)(popularity * (is_in_ratings ? deviation : 1));
    scorer.gives_chance &= popularity == 0;
    scorer.min = -INFINITY;
    scorer.max = INFINITY;
    return scorer;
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
        float ratings = items.rows ? items.terms[row_of(item)].ratings : 0;
        if (scorer->popularity != 0)
            score += scorer->popularity * logf(1 + ratings);
        scores[i] = scorer->is_popularity_alone ? ratings : scorer_finish(scorer, score);
    }
}

static bool score_in_one_tile(const scorer *scorer, const entry *pairs, size_t count, float *scores,
                              cofi_error *error)
{
    factor_block blocks[SIDES] = {0};
    bool ok = true;
    for (side side = USERS; ok && side <= ITEMS; side++)
        ok = pairs->of[side] == NOWHERE ||
             factors_acquire(scorer->factors, (block_id){side, block_of(pairs->of[side])}, TO_READ,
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

size_t end_of_tile(const entry *pairs, size_t start, size_t count)
{
    size_t end = start;
    while (end < count && same_tile(pairs[start], pairs[end]))
        end++;
    return end;
}

bool score_pairs(const scorer *scorer, const entry *pairs, size_t count, float *scores,
                 cofi_error *error)
{
    for (size_t start = 0, end; start < count; start = end) {
        end = end_of_tile(pairs, start, count);
        if (!score_in_one_tile(scorer, pairs + start, end - start, scores + start, error))
            return false;
    }
    return true;
}
