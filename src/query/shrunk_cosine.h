/* Neighbours by cosine * c / (c + shrink), where c is what two rows share. */
#ifndef QUERY_SHRUNK_COSINE_H
#define QUERY_SHRUNK_COSINE_H

#include "model/factors.h"
#include "query/overlap.h"
#include "query/shortlist.h"

typedef struct {
    const factors *factors; /* with room for two blocks */
    overlap *overlap;
    shortlist *shortlist;
    float shrink;
} shrinking;

/* Rounding can take one just past its range. */
static inline float as_cosine(float value)
{
    return value > 1 ? 1 : value < -1 ? -1 : value;
}

/* Fills the queries' lists, and leaves them unsorted. */
bool shrunk_cosine_rank(shrinking rule, query_set set, cofi_error *error);

#endif
