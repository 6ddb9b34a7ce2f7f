#include "query/recommender.h"

#include "model/settings.h"
#include "query/ranker.h"
#include "query/score.h"

#include <math.h>

enum { KNOWN_LOGS = 1024 };

/* What is left of a user's run in the tile under way. */
typedef struct {
    const uint16_t *next, *end;
} seen_items;

struct recommender {
    strip *strip;
    shortlist *shortlist;
    ranker *ranker;
    bool include_seen;
    scorer scorer;
    bool is_implicit;       /* so that a row of zeros says nothing of any item */
    float logs[KNOWN_LOGS]; /* of 1 + each small count */
    seen_items *seen;
    hit_lists general; /* for a user who is a row of zeros; its count is 1 once it is known */
    uint32_t general_size;
};

size_t recommender_memory(const shortlist *shortlist, int rank)
{
    return ranker_memory(rank) + shortlist->lists.length * sizeof(hit) +
           shortlist->store->grid.blocks[ITEMS] * sizeof(tile);
}

size_t recommender_user_memory(int rank)
{
    return ranker_query_memory(rank) + sizeof(seen_items);
}

recommender *recommender_open(strip *strip, shortlist *shortlist, const cofi_settings *settings,
                              const cofi_recommend_options *options, cofi_error *error)
{
    recommender *made = allocate(1, sizeof *made, error);
    if (!made)
        return NULL;
    *made = (recommender){strip,
                          shortlist,
                          .include_seen = options->include_seen,
                          .scorer = ranking_scorer(strip->factors, settings, options->popularity),
                          .is_implicit = solver_is(settings, IMPLICIT),
                          .general = {0, shortlist->lists.length, .sizes = &made->general_size}};
    for (int count = 0; count < KNOWN_LOGS; count++)
        made->logs[count] = logf((float)(1 + count));
    if ((made->ranker =
             ranker_open(settings->rank, shortlist->most, strip->limits.threads, error)) &&
        (made->seen = allocate(shortlist->most, sizeof *made->seen, error)) &&
        (made->general.hits = allocate(made->general.length, sizeof(hit), error)))
        return made;
    recommender_close(made);
    return NULL;
}

void recommender_close(recommender *recommender)
{
    if (!recommender)
        return;
    ranker_close(recommender->ranker);
    free(recommender->seen);
    free(recommender->general.hits);
    free(recommender);
}

const shortlist *recommender_shortlist(const recommender *recommender)
{
    return recommender->shortlist;
}

void recommender_go_by_popularity(recommender *recommender)
{
    recommender->scorer.is_popularity_alone = true;
    recommender->general.count = 0;
}

static target_weight weigh_item(const void *context, place item, row_terms terms, float norm)
{
    (void)norm;
    const recommender *recommender = context;
    if (!shortlist_admits(recommender->shortlist, item, terms))
        return (target_weight){0, -INFINITY};
    if (recommender->scorer.is_popularity_alone)
        return (target_weight){0, terms.ratings};
    bool is_small = terms.ratings >= 0 && terms.ratings < KNOWN_LOGS;
    float spread = is_small ? recommender->logs[(size_t)terms.ratings] : logf(1 + terms.ratings);
    return (target_weight){1, terms.bias + recommender->scorer.popularity * spread};
}

static float drop_if_seen(void *context, size_t user, uint32_t item, float score)
{
    seen_items *seen = &((recommender *)context)->seen[user];
    while (seen->next < seen->end && *seen->next < item)
        seen->next++;
    return seen->next < seen->end && *seen->next == item ? -INFINITY : score;
}

static void find_runs(recommender *recommender, const tile *tile, const query *users, size_t count)
{
    for (size_t i = 0, run = 0; i < count; i++) {
        while (run < tile->runs && tile->rows[run] < users[i].row)
            run++;
        bool has_seen =
            !recommender->include_seen && run < tile->runs && tile->rows[run] == users[i].row;
        recommender->seen[i] = has_seen ? (seen_items){tile->columns + tile->starts[run],
                                                       tile->columns + tile->starts[run + 1]}
                                        : (seen_items){0};
    }
}

static bool rank_rows(recommender *recommender, factor_block rows, strip_source source,
                      const query *users, size_t count, hit_lists *lists, cofi_error *error)
{
    strip *strip = recommender->strip;
    ranker_begin(recommender->ranker, (ranking_rule){weigh_item, drop_if_seen, recommender}, rows,
                 users, count, lists);
    bool ok = true;
    for (uint32_t block = 0; ok && block < strip_length(strip, source);)
        for (ok = strip_hold(strip, source, PARAMETERS, block, error); ok && block < strip->end;
             block++) {
            find_runs(recommender, &strip->tiles[block], users, count);
            ranker_scan(recommender->ranker, block, strip->blocks[block]);
        }
    strip_release(strip);
    ranker_end(recommender->ranker);

    /* What is the same for all of a user's items has no part in their order. */
    for (const query *user = users; user < users + count; user++)
        for (hit *hit = hits_of(lists, user->list), *end = hit + lists->sizes[user->list];
             hit < end; hit++)
            hit->score =
                scorer_finish(&recommender->scorer,
                              hit->score + (recommender->scorer.mean + rows.terms[user->row].bias));
    return ok;
}

static bool find_general_list(recommender *recommender, cofi_error *error)
{
    _Alignas(ROW_FLOATS * sizeof(float)) float zeros[COFI_MAX_RANK] = {0};
    factor_block nobody = {zeros, &(row_terms){0}, 1,
                           shape_stride(recommender->strip->factors->shape)};
    tile *nothing =
        allocate(recommender->shortlist->store->grid.blocks[ITEMS], sizeof *nothing, error);
    scorer usual = recommender->scorer;
    recommender->scorer.is_popularity_alone |= recommender->is_implicit;
    bool ok = nothing && rank_rows(recommender, nobody, (strip_source){USERS, .given = nothing},
                                   &(query){0}, 1, &recommender->general, error);
    recommender->scorer = usual;
    recommender->general.count = ok;
    free(nothing);
    return ok;
}

static bool serve_unknown(recommender *recommender, cofi_error *error)
{
    hit_lists *lists = &recommender->shortlist->lists, *general = &recommender->general;
    for (size_t list = 0; list < lists->count; list++) {
        if (!recommender->shortlist->unknown[list])
            continue;
        if (general->count == 0 && !find_general_list(recommender, error))
            return false;
        lists->sizes[list] = *general->sizes;
        memcpy(hits_of(lists, list), general->hits, *general->sizes * sizeof(hit));
    }
    return true;
}

static bool is_blank(const recommender *recommender, factor_block users, size_t row)
{
    const float *factors = users.rows + row * users.stride;
    return (recommender->is_implicit || users.terms[row].ratings == 0) &&
           recommender->scorer.kernels->dot(factors, factors, users.stride) == 0;
}

static bool rank_block(void *context, uint32_t block, const query *users, size_t count,
                       cofi_error *error)
{
    recommender *recommender = context;
    const factors *factors = recommender->strip->factors;
    factor_block rows;
    if (!factors_acquire(factors, (block_id){USERS, block}, TO_READ, &rows, error))
        return false;
    bool ok = rank_rows(recommender, rows, (strip_source){USERS, block}, users, count,
                        &recommender->shortlist->lists, error);
    for (const query *user = users; user < users + count; user++)
        recommender->shortlist->unknown[user->list] = is_blank(recommender, rows, user->row);
    factors_release(factors, (block_id){USERS, block});
    return ok;
}

bool recommend_for(recommender *recommender, subjects users, cofi_error *error)
{
    return shortlist_rank(recommender->shortlist, users, rank_block, recommender, error) &&
           serve_unknown(recommender, error);
}

bool recommend_for_rows(recommender *recommender, factor_block users, const tile *ratings,
                        cofi_error *error)
{
    shortlist *shortlist = recommender->shortlist;
    shortlist->lists.count = users.count;
    for (uint32_t row = 0; row < users.count; row++) {
        shortlist->queries[row] = (query){row, row};
        shortlist->unknown[row] = is_blank(recommender, users, row);
    }
    return rank_rows(recommender, users, (strip_source){USERS, .given = ratings},
                     shortlist->queries, users.count, &shortlist->lists, error) &&
           serve_unknown(recommender, error);
}
