#include "query/judgements.h"

#include "base/arithmetic.h"

#include <math.h>

static const size_t buffers_bytes = MIB;

struct judgements {
    const store *store;
    spool *spool;
    const test_set *told; /* optional */
    way way;
};

size_t judgements_memory(const store *store)
{
    return spool_least_memory(store->grid.blocks[USERS]) + buffers_bytes;
}

size_t judgements_measuring_memory(const judgements *judgements)
{
    const store *store = judgements->store;
    return judged_block_memory(judgements->spool, store->grid.blocks[USERS]) +
           place_set_bytes(store, ITEMS);
}

judgements *judgements_create(const store *store, folder *folder, cofi_error *error)
{
    judgements *made = allocate(1, sizeof *made, error);
    if (made && (made->spool = spool_create(folder, store->grid.blocks[USERS],
                                            judgements_memory(store), error))) {
        made->store = store;
        return made;
    }
    free(made);
    return NULL;
}

void judgements_close(judgements *judgements)
{
    if (judgements)
        spool_close(judgements->spool);
    free(judgements);
}

bool judgements_add(judgements *judgements, uint32_t user_block, judgement judgement,
                    cofi_error *error)
{
    return spool_append(judgements->spool, user_block, &judgement, sizeof judgement, error);
}

void judgements_tell(judgements *judgements, const test_set *test, way way)
{
    judgements->told = test->on_list ? test : NULL;
    judgements->way = way;
}

typedef struct {
    const judgements *of;
    size_t top;
    cofi_ranking sums;
    uint64_t users, listed;
    uint8_t *chosen;
    judged_block block;
} measuring;

static int by_score(const void *left, const void *right)
{
    float a = ((const judgement *)left)->score, b = ((const judgement *)right)->score;
    return a != b ? (a < b) - (a > b) : judgement_order(left, right);
}

/* One list, as its places are told in order. */
typedef struct {
    size_t length, hits;
    double gain, precisions;
} tally;

static double discount(size_t rank)
{
    return 1 / log2((double)rank + 1);
}

static void count_choice(measuring *measuring, tally *tally, const judgement *choice)
{
    tally->length++;
    if (choice->is_relevant) {
        tally->gain += discount(tally->length);
        tally->precisions += (double)++tally->hits / (double)tally->length;
    }
    if (!choice->is_unknown)
        measuring->listed += place_set_add(measuring->chosen, choice->item);
}

static void count_list(measuring *measuring, tally tally, size_t user)
{
    const test_set *told = measuring->of->told;
    size_t relevant = measuring->block.users[user].relevant,
           reachable = smaller(relevant, measuring->top);
    double ideal = 0;
    for (size_t rank = 1; rank <= reachable; rank++)
        ideal += discount(rank);
    measuring->users++;
    measuring->sums.recall += (double)tally.hits / (double)relevant;
    measuring->sums.precision += (double)tally.hits / (double)measuring->top;
    measuring->sums.ndcg += tally.gain / ideal;
    measuring->sums.map += tally.precisions / (double)reachable;
    measuring->sums.hit_rate += tally.hits > 0;
    if (told)
        told->on_list(told->context, measuring->of->way, measuring->block.places[user],
                      tally.gain / ideal);
}

static void measure_candidates(measuring *measuring)
{
    for (size_t user = 0; user < measuring->block.count; user++) {
        judged_user judged = measuring->block.users[user];
        tally tally = {0};
        qsort(judged.first, judged.count, sizeof(judgement), by_score);
        for (size_t i = 0; i < smaller(judged.count, measuring->top); i++)
            count_choice(measuring, &tally, &judged.first[i]);
        count_list(measuring, tally, user);
    }
}

static void measure_list(measuring *measuring, size_t user, const hit *hits, size_t count)
{
    judged_user judged = measuring->block.users[user];
    tally tally = {0};
    for (size_t i = 0; i < count; i++) {
        judgement choice = {judged.first->row, .item = hits[i].place};
        const judgement *found =
            bsearch(&choice, judged.first, judged.count, sizeof choice, judgement_order);
        count_choice(measuring, &tally, found ? found : &choice);
    }
    count_list(measuring, tally, user);
}

static bool measure_recommendations(measuring *measuring, recommender *recommender,
                                    cofi_error *error)
{
    const judged_block *block = &measuring->block;
    const shortlist *shortlist = recommender_shortlist(recommender);
    for (size_t first = 0; first < block->count; first += shortlist->most) {
        subjects users = {smaller(shortlist->most, block->count - first), block->places + first};
        if (!recommend_for(recommender, users, error))
            return false;
        for (size_t i = 0; i < users.count; i++)
            measure_list(measuring, first + i, hits_of(&shortlist->lists, i),
                         shortlist->lists.sizes[i]);
    }
    return true;
}

static cofi_ranking averages(const measuring *measuring, const store *store)
{
    cofi_ranking sums = measuring->sums;
    double users = measuring->users ? (double)measuring->users : NAN;
    return (cofi_ranking){
        sums.recall / users,   sums.precision / users,
        sums.ndcg / users,     sums.map / users,
        sums.hit_rate / users, (double)measuring->listed / (double)store->record.info.items};
}

bool judgements_measure(judgements *judgements, size_t top, recommender *recommender,
                        const job *job, cofi_ranking *ranking, uint64_t *users, cofi_error *error)
{
    const store *store = judgements->store;
    measuring *measuring = allocate(1, sizeof *measuring, error);
    if (!measuring)
        return false;
    measuring->of = judgements;
    measuring->top = top;
    bool ok = (measuring->chosen = allocate(place_set_bytes(store, ITEMS), 1, error));
    for (uint32_t block = 0; ok && block < store->grid.blocks[USERS]; block++) {
        ok = job_progress(job,
                          (cofi_progress){"ranking", "blocks", block, store->grid.blocks[USERS]},
                          error) &&
             judged_block_load(&measuring->block, judgements->spool, block, error) &&
             (!recommender || measure_recommendations(measuring, recommender, error));
        if (ok && !recommender)
            measure_candidates(measuring);
    }
    *ranking = averages(measuring, store);
    *users = measuring->users;
    judged_block_free(&measuring->block);
    free(measuring->chosen);
    free(measuring);
    return ok;
}
