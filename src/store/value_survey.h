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
    double count, sum, squares;
    float max;
} value_survey;

static inline void survey_values(value_survey *survey, const stamped_entry *entries, size_t count)
{
    value_survey next = *survey;
    for (size_t i = 0; i < count && !next.has_others; i++) {
        float value = entries[i].entry.rating;
        next.has_others = value < 0 || (value < 0x1p24F && value != (float)(int32_t)value);
        next.sum += value;
        next.squares += (double)value * value;
        next.max = value > next.max ? value : next.max;
    }
    next.count += (double)count;
    *survey = next;
}

/* No scale of ratings reaches six standard deviations above its mean, and past 10. */
static inline bool survey_finds_counts(value_survey survey)
{
    double mean = survey.sum / survey.count, variance = survey.squares / survey.count - mean * mean;
    return !survey.has_others && survey.max > 10 && survey.max > mean + 6 * sqrt(fmax(variance, 0));
}

#endif
