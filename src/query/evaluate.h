/* cofi_evaluate, for a caller that has pairs of its own, or that wants the result of each. */
#ifndef QUERY_EVALUATE_H
#define QUERY_EVALUATE_H

#include "query/pairs.h"

#include <cofi/evaluate.h>

/* The baseline is the biases alone for predictions, and the most rated items for lists. */
typedef enum { BY_MODEL, BY_BASELINE } way;
enum { WAYS = 2 };

/* Gives batches that have no reader. */
typedef bool pair_source(void *context, pair_visitor *visit, void *visitor_context,
                         cofi_error *error);

/* Only one of the first two is needed. */
typedef struct {
    const cofi_input *input;
    pair_source *source;
    bool was_trained_on; /* so lists may hold what their user has seen */
    size_t held;         /* by the caller and its source */

    void (*on_prediction)(void *context, way way, entry pair, float prediction);
    void (*on_list)(void *context, way way, place user, double ndcg);
    void *context;
} test_set;

/* Refuses a budget that evaluate would refuse at its start. */
bool evaluation_fits(const cofi_model *model, const test_set *test,
                     const cofi_eval_options *options, cofi_error *error);

bool evaluate(const cofi_model *model, const test_set *test, const cofi_eval_options *options,
              cofi_metrics *metrics, cofi_error *error);

#endif
