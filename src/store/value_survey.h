/* Tells counts, such as plays, from ratings by their values alone. */
#ifndef STORE_VALUE_SURVEY_H
#define STORE_VALUE_SURVEY_H

#include "input/entry.h"

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

/* All zeros is a fresh one. */
typedef struct {
    bool has_others; /* than whole numbers from 0 */
    float max;
    double count, sum, squares; /* of all but one value, the largest */
} value_survey;

static inline void survey_values(value_survey *survey, const stamped_entry *entries, size_t count)
{
    value_survey next = *survey;
    for (size_t i = 0; i < count && !next.has_others; i++) {
        float value = entries[i].entry.rating;
        next.has_others = value < 0 || (value < 0x1p24F && value != (float)(int32_t)value);
        float lesser = value < next.max ? value : next.max;
        next.max = value > next.max ? value : next.max;
        next.sum += lesser;
        next.squares += (double)lesser * lesser;
    }
    next.count += (double)count;
    *survey = next;
}

/*
 * No scale of ratings reaches six standard deviations above its mean, and past 10. This goes by the
 * second largest value, so that one slip of the finger cannot decide it. Values that are all 1 say
 * no more than the rows do.
 */
static inline bool survey_finds_counts(value_survey survey, float second_largest)
{
    double others = survey.count - 1, mean = survey.sum / others;
    double deviation = sqrt(fmax(survey.squares / others - mean * mean, 0));
    bool is_all_ones = survey.max == 1 && survey.sum == others && others > 0;
    return !survey.has_others &&
           (is_all_ones || (second_largest > 10 && second_largest > mean + 6 * deviation));
}

#endif
