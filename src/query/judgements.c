#include "query/judgements.h"

#include "base/arithmetic.h"
#include "base/spool.h"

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
    size_t most = 0;
    for (uint32_t block = 0; block < store->grid.blocks[USERS]; block++)
        most = larger(most, spool_size(judgements->spool, block));
    return 2 * most + SPOOL_MOST_CHUNK + place_set_bytes(store, ITEMS) +
           BLOCK_ROWS * (sizeof(place) + 2 * sizeof(size_t));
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

/* One user's judgements, in order of item. */
typedef struct {
    judgement *first;
    size_t count;
    place place;
} judged_user;

typedef struct {
    const judgements *of;
    size_t top;
    cofi_ranking sums;
    uint64_t users, listed;
    uint8_t *chosen;

    spool_cursor cursor;
    buffer judgements;
    size_t count; /* of the block's users who have a relevant item */
    place places[BLOCK_ROWS];
    judged_user judged[BLOCK_ROWS];
} measuring;

static uint64_t key_of(const judgement *judgement)
{
    return (uint64_t)judgement->row << 33 | (uint64_t)judgement->is_unknown << 32 | judgement->item;
}

static int by_user_and_item(const void *left, const void *right)
{
    uint64_t a = key_of(left), b = key_of(right);
    return (a > b) - (a < b);
}

static int by_score(const void *left, const void *right)
{
    float a = ((const judgement *)left)->score, b = ((const judgement *)right)->score;
    return a != b ? (a < b) - (a > b) : by_user_and_item(left, right);
}

static size_t relevant_to(judged_user user)
{
    size_t count = 0;
    for (size_t i = 0; i < user.count; i++)
        count += user.first[i].is_relevant;
    return count;
}

static bool load_block(measuring *measuring, const judgements *judgements, uint32_t block,
                       cofi_error *error)
{
    spool_rewind(&measuring->cursor, judgements->spool, block);
    size_t bytes = measuring->cursor.left;
    judgement *all = buffer_resize(&measuring->judgements, bytes, error), *kept = all;
    if (!all || !spool_read(&measuring->cursor, all, bytes, error))
        return false;
    qsort(all, bytes / sizeof *all, sizeof *all, by_user_and_item);
    measuring->count = 0;
    for (const judgement *next = all, *end = all + bytes / sizeof *all; next < end;) {
        judged_user user = {kept};
        for (uint16_t row = next->row; next < end && next->row == row; next++)
            if (kept > user.first && key_of(kept - 1) == key_of(next))
                kept[-1].is_relevant |= next->is_relevant;
            else
                *kept++ = *next;
        user.count = (size_t)(kept - user.first);
        measuring->places[measuring->count] = user.place = place_at(block, user.first->row);
        measuring->judged[measuring->count] = user;
        measuring->count += relevant_to(user) > 0;
    }
    return true;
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
    if (!choice->is_unknown) {
        measuring->listed += !place_set_has(measuring->chosen, choice->item);
        place_set_put(measuring->chosen, choice->item, true);
    }
}

static void count_list(measuring *measuring, tally tally, judged_user user)
{
    const test_set *told = measuring->of->told;
    size_t relevant = relevant_to(user), reachable = smaller(relevant, measuring->top);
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
        told->on_list(told->context, measuring->of->way, user.place, tally.gain / ideal);
}

static void measure_candidates(measuring *measuring)
{
    for (const judged_user *user = measuring->judged; user < measuring->judged + measuring->count;
         user++) {
        tally tally = {0};
        qsort(user->first, user->count, sizeof(judgement), by_score);
        for (size_t i = 0; i < smaller(user->count, measuring->top); i++)
            count_choice(measuring, &tally, &user->first[i]);
        count_list(measuring, tally, *user);
    }
}

static void measure_list(measuring *measuring, judged_user user, const hit *hits, size_t count)
{
    tally tally = {0};
    for (size_t i = 0; i < count; i++) {
        judgement choice = {user.first->row, .item = hits[i].place};
        const judgement *found =
            bsearch(&choice, user.first, user.count, sizeof choice, by_user_and_item);
        count_choice(measuring, &tally, found ? found : &choice);
    }
    count_list(measuring, tally, user);
}

static bool measure_recommendations(measuring *measuring, recommender *recommender,
                                    cofi_error *error)
{
    const shortlist *shortlist = recommender_shortlist(recommender);
    for (size_t first = 0; first < measuring->count; first += shortlist->most) {
        subjects users = {smaller(shortlist->most, measuring->count - first),
                          measuring->places + first};
        if (!recommend_for(recommender, users, error))
            return false;
        for (size_t i = 0; i < users.count; i++)
            measure_list(measuring, measuring->judged[first + i], hits_of(&shortlist->lists, i),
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
             load_block(measuring, judgements, block, error) &&
             (!recommender || measure_recommendations(measuring, recommender, error));
        if (ok && !recommender)
            measure_candidates(measuring);
    }
    *ranking = averages(measuring, store);
    *users = measuring->users;
    spool_cursor_free(&measuring->cursor);
    buffer_free(&measuring->judgements);
    free(measuring->chosen);
    free(measuring);
    return ok;
}
