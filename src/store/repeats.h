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

/* The rating of an entry, whether or not others were merged into it. */
static inline float repeats_rating(const stamped_entry *merged, cofi_duplicates rule)
{
    uint32_t count;
    if (rule == COFI_DUPLICATES_LATEST || isnan(merged->stamp))
        return merged->entry.rating;
    memcpy(&count, &merged->entry.rating, sizeof count);
    return (float)(merged->stamp / (rule == COFI_DUPLICATES_MEAN ? count : 1));
}

#endif
