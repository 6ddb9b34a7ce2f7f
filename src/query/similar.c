/* Neighbours: by the pure cosine on the ranker, or by the shrunk one among rows that overlap. */
#include "base/arithmetic.h"
#include "model/model.h"
#include "query/delivery.h"
#include "query/near_matches.h"
#include "query/ranker.h"
#include "query/shrunk_cosine.h"

#include <math.h>

typedef struct {
    const cofi_model *model;
    side side;
    float shrink;
    job job;
    shortlist shortlist;
    delivery delivery;
    factors *factors;
    ranker *ranker;   /* for the pure cosine */
    overlap *overlap; /* for the shrunk one */
    int threads;

    /* The two blocks under way. */
    const query *queries;
    bool same_block;
} search;

cofi_similar_options cofi_similar_defaults(void)
{
    return (cofi_similar_options){.shrink = 50};
}

static target_weight weigh(const void *context, place target, row_terms terms, float norm)
{
    const search *search = context;
    return (target_weight){norm > 0 ? 1 / norm : 0,
                           shortlist_admits(&search->shortlist, target, terms) ? 0 : -INFINITY};
}

static float judge(void *context, size_t query, uint32_t row, float score)
{
    const search *search = context;
    return search->same_block && row == search->queries[query].row ? -INFINITY : as_cosine(score);
}

static bool rank_pure(void *context, uint32_t block, const query *queries, size_t count,
                      cofi_error *error)
{
    search *search = context;
    block_id id = {search->side, block};
    factor_block rows;
    if (!factors_acquire(search->factors, id, TO_READ, &rows, error))
        return false;
    search->queries = queries;
    ranker_begin(search->ranker, (ranking_rule){weigh, judge, search, true}, rows, queries, count,
                 &search->shortlist.lists);
    factors_release(search->factors, id);

    for (id.block = 0; id.block < search->model->store->grid.blocks[id.side]; id.block++) {
        if (!factors_acquire(search->factors, id, TO_READ, &rows, error))
            return false;
        search->same_block = id.block == block;
        ranker_scan(search->ranker, id.block, rows);
        factors_release(search->factors, id);
    }
    ranker_end(search->ranker);
    return true;
}

static bool rank_shrunk(void *context, uint32_t block, const query *queries, size_t count,
                        cofi_error *error)
{
    search *search = context;
    shrinking rule = {search->factors, search->overlap, &search->shortlist, search->shrink};
    if (!shrunk_cosine_rank(rule, (query_set){block, queries, count}, error))
        return false;
    hit_lists_sort(&search->shortlist.lists, queries, count, search->threads);
    return true;
}

static bool serve_batch(void *context, subjects batch, cofi_error *error)
{
    search *search = context;
    for (size_t i = 0; i < batch.count; i++)
        if (batch.places[i] == NOWHERE)
            return refuse_unknown(search->model->store, search->side, batch.ids[i], error);
    return shortlist_rank(&search->shortlist, batch, search->overlap ? rank_shrunk : rank_pure,
                          search, error) &&
           deliver_peers(&search->delivery, &search->shortlist, batch.places, error);
}

static bool prepare(search *search, const cofi_ids *ids, cofi_error *error)
{
    factor_shape shape = model_shape(search->model);
    const store *store = shape.store;
    shortlist *shortlist = &search->shortlist;
    bool counts = search->shrink > 0;
    size_t one_block = shape_capacity(shape, search->side == USERS, search->side == ITEMS);
    size_t blocks = counts ? 2 * one_block : one_block;
    size_t shared =
        blocks + (counts ? overlap_memory(store, search->side) : ranker_memory(shape.rank));
    size_t each = SUBJECT_BYTES + shortlist_subject_memory(shortlist) +
                  (counts ? 0 : ranker_query_memory(shape.rank));
    size_t subjects = subjects_bound(store, search->side, ids);
    allowance granted;
    if (!subjects_memory(store, search->side, ids, &shared, error) ||
        !delivery_memory(shortlist, &shared, &each, error) ||
        !job_plan(&search->job, shared + each,
                  counts ? overlap_thread_memory(store, search->side) : 0, &granted, error) ||
        !shortlist_reserve(shortlist,
                           smaller(1 + granted.spare / 4 / each, clamp(subjects, 1, BLOCK_ROWS)),
                           granted.spare, error))
        return false;

    size_t spare = granted.spare - (shortlist->most - 1) * each;
    size_t more_blocks =
        smaller(counts ? spare / 4 : spare, one_block * store->grid.blocks[search->side]);
    search->threads = granted.threads;
    if (!(search->factors =
              factors_open(shape, search->model->factors, blocks + more_blocks, error)))
        return false;
    if (counts)
        return (search->overlap = overlap_open(store, search->side, shortlist->most,
                                               granted.threads, spare - more_blocks, error));
    return (search->ranker = ranker_open(shape.rank, shortlist->most, granted.threads, error));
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
