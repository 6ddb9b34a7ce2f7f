#include "query/shortlist.h"

#include "base/arithmetic.h"
#include "base/sort.h"
#include "input/id_list.h"
#include "query/near_matches.h"
#include "store/listing.h"

#include <inttypes.h>

enum { USUAL_LENGTH = 10, MARKS_AT_ONCE = 4096, MOST_HITS = 4 << 20 };

typedef struct {
    shortlist *shortlist;
    bool bars;
    uint64_t unknown;
    cofi_error first_unknown;
} marking;

static bool mark(void *context, subjects batch, cofi_error *error)
{
    (void)error;
    marking *marking = context;
    shortlist *shortlist = marking->shortlist;
    for (size_t i = 0; i < batch.count; i++)
        if (batch.places[i] != NOWHERE)
            place_set_put(shortlist->barred, batch.places[i], marking->bars);
        else if (marking->unknown++ == 0)
            refuse_unknown(shortlist->store, shortlist->side, batch.ids[i],
                           &marking->first_unknown);
    return true;
}

static bool add_marks_memory(const shortlist *shortlist, size_t *bytes, cofi_error *error)
{
    const cofi_list_options *options = shortlist->options;
    const cofi_ids *list =
        options->allow.path || !id_list_is_given(&options->deny) ? &options->allow : &options->deny;
    *bytes += id_list_is_given(list) ? MARKS_AT_ONCE * (size_t)SUBJECT_BYTES : 0;
    return !id_list_is_given(list) ||
           subjects_memory(shortlist->store, shortlist->side, list, bytes, error);
}

static bool read_marks(shortlist *shortlist, const cofi_ids *list, bool bars, size_t spare,
                       cofi_error *error)
{
    marking marking = {shortlist, bars};
    const job *job = shortlist->job;
    size_t most = smaller(MARKS_AT_ONCE + spare / SUBJECT_BYTES, MOST_HITS);
    if (!id_list_is_given(list))
        return true;
    if (!subjects_visit(
            (subject_request){shortlist->store, shortlist->side, list, most, mark, &marking}, job,
            error))
        return false;
    if (marking.unknown)
        job_notice(job, "%" PRIu64 " of those to %s %s unknown: %s", marking.unknown,
                   bars ? "deny" : "allow", marking.unknown == 1 ? "is" : "are",
                   marking.first_unknown.message);
    memory_trim();
    return true;
}

bool shortlist_open(shortlist *shortlist, const store *store, side side,
                    const cofi_list_options *options, job *job, cofi_error *error)
{
    size_t set_bytes = place_set_bytes(store, side);
    *shortlist = (struct shortlist){store, side, options, job};
    if (options->length < 0 || options->least_ratings < 0)
        return fail(error, COFI_BAD_ARGUMENT,
                    "a list's length and least ratings cannot be negative");
    shortlist->lists.length = smaller(options->length ? (size_t)options->length : USUAL_LENGTH,
                                      store_members(store, side));
    job->held += 2 * set_bytes;
    if (!(shortlist->barred = allocate(set_bytes, 1, error)) ||
        !(shortlist->chosen = allocate(set_bytes, 1, error)))
        return false;
    if (id_list_is_given(&options->allow))
        memset(shortlist->barred, 0xFF, set_bytes);
    return add_marks_memory(shortlist, &job->held, error);
}

size_t shortlist_subject_memory(const shortlist *shortlist)
{
    return shortlist->lists.length * sizeof(hit) + sizeof(uint32_t) + sizeof(bool) + sizeof(query) +
           sizeof(uint64_t);
}

bool shortlist_reserve(shortlist *shortlist, size_t most, size_t spare, cofi_error *error)
{
    hit_lists *lists = &shortlist->lists;
    most = shortlist->most = clamp(MOST_HITS / lists->length, 1, most);
    return read_marks(shortlist, &shortlist->options->allow, false, spare, error) &&
           read_marks(shortlist, &shortlist->options->deny, true, spare, error) &&
           (lists->hits = allocate(most * lists->length, sizeof(hit), error)) &&
           (lists->sizes = allocate(most, sizeof(uint32_t), error)) &&
           (shortlist->unknown = allocate(most, sizeof(bool), error)) &&
           (shortlist->queries = allocate(most, sizeof(query), error)) &&
           (shortlist->order = allocate(most, sizeof(uint64_t), error));
}

void shortlist_close(shortlist *shortlist)
{
    void *owned[] = {shortlist->barred,      shortlist->chosen,  shortlist->lists.hits,
                     shortlist->lists.sizes, shortlist->unknown, shortlist->queries,
                     shortlist->order};
    for (size_t i = 0; i < COUNT_OF(owned); i++)
        free(owned[i]);
}

bool shortlist_rank(shortlist *shortlist, subjects batch, block_ranker *rank, void *context,
                    cofi_error *error)
{
    uint64_t *order = shortlist->order, *end = order;
    bool is_sorted = true;
    shortlist->lists.count = batch.count;
    for (size_t i = 0; i < batch.count; i++) {
        shortlist->unknown[i] = batch.places[i] == NOWHERE;
        is_sorted &= i == 0 || batch.places[i - 1] <= batch.places[i];
        if (!shortlist->unknown[i])
            *end++ = (uint64_t)batch.places[i] << 32 | i;
    }
    if (!is_sorted)
        sort_keys(order, (size_t)(end - order));
    for (const uint64_t *next = order; next < end;) {
        uint32_t block = block_of((place)(*next >> 32));
        size_t count = 0;
        for (; next < end && block_of((place)(*next >> 32)) == block; next++)
            shortlist->queries[count++] = (query){row_of((place)(*next >> 32)), (uint32_t)*next};
        if (!rank(context, block, shortlist->queries, count, error))
            return false;
    }
    return true;
}

void shortlist_count(shortlist *shortlist)
{
    const hit_lists *lists = &shortlist->lists;
    for (size_t list = 0; list < lists->count; list++) {
        shortlist->summary.lists++;
        shortlist->summary.unknown += shortlist->unknown[list];
        for (size_t i = 0; i < lists->sizes[list]; i++)
            shortlist->summary.distinct +=
                place_set_add(shortlist->chosen, hits_of(lists, list)[i].place);
    }
}
