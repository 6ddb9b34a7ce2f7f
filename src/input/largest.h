/* The two largest of some ratings, which show whether the first stands alone. */
#ifndef INPUT_LARGEST_H
#define INPUT_LARGEST_H

#include "input/stamp.h"

/* All zeros is a fresh one, so ratings below 0 count as 0. */
typedef struct {
    float first, second;
    origin where; /* the first is */
} largest_ratings;

static inline void largest_add(largest_ratings *largest, float rating, origin where)
{
    if (rating <= largest->second)
        return;
    if (rating > largest->first)
        *largest = (largest_ratings){rating, largest->first, where};
    else
        largest->second = rating;
}

#endif
