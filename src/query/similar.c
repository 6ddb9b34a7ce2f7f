/*
 * Neighbours by the shrunk cosine. No two rows share more than either has ratings, so a target's
 * own count gives the ranker a bound, and the shared count corrects the few scores that pass it.
 */
#include "base/arithmetic.h"
#include "model/model.h"
#include "query/delivery.h"
#include "query/near_matches.h"
#include "query/overlap.h"

#include <math.h>

enum { MOST_COUNTED_QUERIES = 512 }; /* more would push their counts out of the cache */

typedef struct {
    const cofi_model *model;
    side side;
    float shrink;
    job job;
    shortlist shortlist;
    delivery delivery;
    factors *factors;
    ranker *ranker;
    overlap *overlap; /* NULL for the pure cosine */

    /* The two blocks under way. */
    const query *queries;
    bool same_block;
    factor_block targets;
} search;

cofi_similar_options cofi_similar_defaults(void)
{
    return (cofi_similar_options){.shrink = 50};
}

static float trust(const search *search, float evidence)
{
    return search->overlap ? evidence / (evidence + search->shrink) : 1;
}

static target_weight weigh(const void *context, place target, row_terms terms, float norm)
{
    const search *search = context;
    return (target_weight){norm > 0 ? trust(search, terms.ratings) / norm : 0,
                           shortlist_admits(&search->shortlist, target, terms) ? 0 : -INFINITY};
}

static float judge(void *context, size_t query, uint32_t row, float score)
{
    const search *search = context;
    if (search->same_block && row == search->queries[query].row)
        return -INFINITY;
    if (!search->overlap)
        return score > 1 ? 1 : score < -1 ? -1 : score;
    /* The count lacks what training held out. */
    float ratings = search->targets.terms[row].ratings,
          shared = (float)overlap_of(search->overlap, query)[row];
    return shared == 0        ? 0
           : shared < ratings ? score * (trust(search, shared) / trust(search, ratings))
                              : score;
}

static bool rank_block(void *context, uint32_t block, const query *queries, size_t count,
                       cofi_error *error)
{
    search *search = context;
    block_id id = {search->side, block};
    factor_block rows;
    if (!factors_acquire(search->factors, id, &rows, error))
        return false;
    search->queries = queries;
    ranker_begin(search->ranker, (ranking_rule){weigh, judge, search, true, search->overlap}, rows,
                 queries, count, &search->shortlist.lists);
    factors_release(search->factors, id);

    for (id.block = 0; id.block < search->model->store->grid.blocks[id.side]; id.block++) {
        if ((search->overlap &&
             !overlap_count(search->overlap, block, queries, count, id.block, error)) ||
            !factors_acquire(search->factors, id, &search->targets, error))
            return false;
        search->same_block = id.block == block;
        ranker_scan(search->ranker, id.block, search->targets);
        factors_release(search->factors, id);
    }
    ranker_end(search->ranker);
    return true;
}

static bool serve_batch(void *context, subjects batch, cofi_error *error)
{
    search *search = context;
    for (size_t i = 0; i < batch.count; i++)
        if (batch.places[i] == NOWHERE)
            return refuse_unknown(search->model->store, search->side, batch.ids[i], error);
    return shortlist_rank(&search->shortlist, batch, rank_block, search, error) &&
           deliver_peers(&search->delivery, &search->shortlist, batch.places, error);
}

static bool prepare(search *search, const cofi_ids *ids, cofi_error *error)
{
    factor_shape shape = model_shape(search->model);
    const store *store = shape.store;
    shortlist *shortlist = &search->shortlist;
    bool counts = search->shrink > 0;
    size_t one_block = shape_capacity(shape, search->side == USERS, search->side == ITEMS);
    size_t shared = one_block + ranker_memory(shape.rank) + (counts ? overlap_memory(store) : 0);
    size_t each = SUBJECT_BYTES + shortlist_subject_memory(shortlist) +
                  ranker_query_memory(shape.rank) +
                  (counts ? overlap_query_memory(store, search->side) : 0);
    size_t subjects = subjects_bound(store, search->side, ids);
    allowance granted;
    if (!subjects_memory(store, search->side, ids, &shared, error) ||
        !delivery_memory(shortlist, &shared, &each, error) ||
        !job_plan(&search->job, shared + each, 0, &granted, error) ||
        !shortlist_reserve(shortlist,
                           smaller(1 + granted.spare / 2 / each,
                                   clamp(subjects, 1, counts ? MOST_COUNTED_QUERIES : BLOCK_ROWS)),
                           granted.spare, error))
        return false;

    size_t spare = granted.spare - (shortlist->most - 1) * each;
    size_t more_blocks = smaller(spare / 2, one_block * store->grid.blocks[search->side]);
    return (search->factors =
                factors_open(shape, search->model->factors, one_block + more_blocks, error)) &&
           (search->ranker = ranker_open(shape.rank, shortlist->most, granted.threads, error)) &&
           (!counts ||
            (search->overlap = overlap_open(store, search->side, shortlist->most, granted.threads,
                                            subjects > 1 ? spare - more_blocks : 0, error)));
}

cofi_status cofi_similar(const cofi_model *model, const cofi_ids *ids,
                         const cofi_similar_options *options, cofi_list_sink *sink, void *context,
                         cofi_list_summary *summary, cofi_error *error)
{
    search search = {model, options->of_users ? USERS : ITEMS, (float)options->shrink,
                     .delivery = {sink, context}};
    bool ok = ((options->shrink >= 0 && options->shrink <= 1e9) ||
               fail(error, COFI_BAD_ARGUMENT, "--shrink must be from 0 to 1e9")) &&
              job_begin(&search.job, &options->runtime, error);
    search.job.held += store_memory(model->store);
    ok = ok &&
         shortlist_open(&search.shortlist, model->store, search.side, &options->list, &search.job,
                        error) &&
         prepare(&search, ids, error) &&
         subjects_visit((subject_request){model->store, search.side, ids, search.shortlist.most,
                                          serve_batch, &search},
                        &search.job, error);
    if (summary)
        *summary = search.shortlist.summary;
    overlap_close(search.overlap);
    ranker_close(search.ranker);
    factors_close(search.factors);
    delivery_free(&search.delivery);
    shortlist_close(&search.shortlist);
    return status_of(ok, error);
}
