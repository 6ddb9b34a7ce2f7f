/* A model's factors, mapped for one call that reads pairs and scores them. */
#ifndef QUERY_SCORING_H
#define QUERY_SCORING_H

#include "query/pairs.h"
#include "query/score.h"

/* All zeros is a closed one. */
typedef struct {
    factors *factors;
    allowance granted; /* what is left for pairs_read */
    size_t window;     /* and the user blocks that can stay in memory */
} scoring;

/* The caller needs `shared` and `per_thread` bytes as well. */
bool scoring_open(scoring *scoring, const cofi_model *model, const job *job, size_t shared,
                  size_t per_thread, cofi_error *error);
void scoring_close(scoring *scoring);

/* The window for scoring with a pager of this capacity. */
size_t scoring_window(factor_shape shape, size_t capacity, int threads);

/* Fills the batch's scores. */
bool score_batch(const scorer *scorer, const pair_batch *batch, int threads, cofi_error *error);

#endif
