/* The ratings of users who are not in a store, held in memory and laid out on the store's items. */
#ifndef QUERY_NEWCOMERS_H
#define QUERY_NEWCOMERS_H

#include "base/job.h"
#include "input/dictionary.h"
#include "kernels/pass.h"
#include "store/store.h"

/* All zeros is an empty one. */
typedef struct {
    const store *store;
    dictionary users; /* in the order of their first rows */
    buffer entries;   /* by user, with the items' places, and each pair once */
    bool has_ratings; /* and not only pairs */

    /* The batch under way. */
    size_t next_entry;
    tile *tiles; /* for each block of items */
    buffer room;
} newcomers;

/* Of repeats, counts are added up and the last rating is kept. Adds to `job->held`. */
bool newcomers_read(newcomers *newcomers, const store *store, const cofi_input *ratings, job *job,
                    cofi_error *error);

/* Fills `tiles`, and the counts in `rows`, for as many users from `first` on as that has rows. */
bool newcomers_next(newcomers *newcomers, uint32_t first, factor_block rows, cofi_error *error);

void newcomers_free(newcomers *newcomers);

#endif
