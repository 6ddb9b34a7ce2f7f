/* What becomes of a pair that is rated more than once. */
#ifndef STORE_REPEATS_H
#define STORE_REPEATS_H

#include "base/error.h"
#include "input/entry.h"

#include <cofi/store.h>
#include <math.h>
#include <string.h>

/* Merges a later row of the same pair into `kept`, by the input's rule for duplicates. */
bool repeats_merge(stamped_entry *kept, const stamped_entry *later, const cofi_input *input,
                   cofi_error *error);

typedef struct {
    double total;
    uint32_t count;
} tally;

/*
 * Rows have no stamps under the rules that add up, so a merged entry's stamp is free to hold their
 * total, which a float would round. Its rating's bits count them meanwhile.
 */
static inline tally tally_of(const stamped_entry *merged)
{
    tally found = {merged->stamp};
    if (isnan(merged->stamp))
        return (tally){merged->entry.rating, 1};
    memcpy(&found.count, &merged->entry.rating, sizeof found.count);
    return found;
}

/* The rating of an entry, whether or not others were merged into it. */
static inline float repeats_rating(const stamped_entry *merged, cofi_duplicates rule)
{
    if (rule == COFI_DUPLICATES_LATEST || isnan(merged->stamp))
        return merged->entry.rating;
    tally all = tally_of(merged);
    return (float)(all.total / (rule == COFI_DUPLICATES_MEAN ? all.count : 1));
}

#endif
