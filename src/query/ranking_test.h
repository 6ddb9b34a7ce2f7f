/* The ranking half of an evaluation: it takes the test pairs, and then measures the lists. */
#ifndef QUERY_RANKING_TEST_H
#define QUERY_RANKING_TEST_H

#include "query/judgements.h"
#include "query/scoring.h"

/* All zeros is a closed one. */
typedef struct {
    const cofi_model *model;
    const test_set *set;
    const cofi_eval_options *options;
    const scoring *scoring;
    bool reads_candidates;
    bool has_own_candidates; /* for each user */
    /* For the model and for the baseline. Without candidates, the first serves both. */
    judgements *judged[WAYS];
    place unknown_items; /* numbered as they come, where there is no id to hash */
} ranking_test;

size_t ranking_test_memory(const store *store);

/* In this order, with `scoring` open until the last. This first reads any candidates. */
bool ranking_test_open(ranking_test *test, const cofi_model *model, const test_set *set,
                       const cofi_eval_options *options, const scoring *scoring, folder *folder,
                       const job *job, cofi_error *error);
pair_visitor ranking_test_add; /* overwrites the batch's scores */
bool ranking_test_measure(ranking_test *test, const job *job, cofi_metrics *metrics,
                          cofi_error *error);

void ranking_test_close(ranking_test *test);

#endif
