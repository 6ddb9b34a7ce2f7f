/* A model's factors, mapped for one call that recommends, with the budget shared out. */
#ifndef QUERY_SERVING_H
#define QUERY_SERVING_H

#include "model/model.h"
#include "query/recommender.h"
#include "sweep/sweep.h"

/* All zeros is a closed one. */
typedef struct serving {
    const cofi_model *model;
    const cofi_recommend_options *options;
    job job;
    shortlist shortlist;
    factors *factors;
    sweep *sweep;
    recommender *recommender;
} serving;

bool serving_begin(serving *serving, const cofi_model *model, const cofi_recommend_options *options,
                   cofi_error *error);

/* What the caller needs as well. */
typedef struct {
    size_t shared, each_user;
    size_t users;     /* a bound on their number */
    size_t row_state; /* for a sweep, or 0 */
} serving_needs;

/* Then. Batches may have `shortlist.most` users. */
bool serving_prepare(serving *serving, serving_needs needs, cofi_error *error);

cofi_status serving_end(serving *serving, bool ok, cofi_list_summary *summary, cofi_error *error);

#endif
