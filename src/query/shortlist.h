/* What every call for top-N lists shares: who may be in them, their room, and their summary. */
#ifndef QUERY_SHORTLIST_H
#define QUERY_SHORTLIST_H

#include "query/hit_lists.h"
#include "query/place_set.h"
#include "query/subjects.h"
#include "store/id_table.h"

#include <cofi/recommend.h>

/* All zeros is a closed one. */
typedef struct shortlist {
    const store *store;
    side side; /* of the choices */
    const cofi_list_options *options;
    const job *job;
    uint8_t *barred, *chosen; /* sets of places */
    cofi_list_summary summary;

    /* Of one batch of subjects. */
    size_t most;
    hit_lists lists;
    bool *unknown;
    query *queries;
    uint64_t *order;
} shortlist;

/* First. It adds what it needs to the job. */
bool shortlist_open(shortlist *shortlist, const store *store, side side,
                    const cofi_list_options *options, job *job, cofi_error *error);

/* What each subject of a batch needs here. */
size_t shortlist_subject_memory(const shortlist *shortlist);

/*
 * Then: reads what is allowed and denied, with the help of `spare` bytes, and makes room for
 * batches of at most `most`, or fewer if the lists are very long.
 */
bool shortlist_reserve(shortlist *shortlist, size_t most, size_t spare, cofi_error *error);

void shortlist_close(shortlist *shortlist);

static inline bool shortlist_admits(const shortlist *shortlist, place place, row_terms terms)
{
    return !place_set_has(shortlist->barred, place) &&
           terms.ratings >= (float)shortlist->options->least_ratings;
}

/* Calls `rank` for the known subjects of each block, in order of their rows. */
typedef bool block_ranker(void *context, uint32_t block, const query *queries, size_t count,
                          cofi_error *error);
bool shortlist_rank(shortlist *shortlist, subjects batch, block_ranker *rank, void *context,
                    cofi_error *error);

/* Adds the batch's lists to the summary. */
void shortlist_count(shortlist *shortlist);

#endif
