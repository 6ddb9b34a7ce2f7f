#include "query/ranking_test.h"

#include "query/serving.h"

size_t ranking_test_memory(const store *store)
{
    return WAYS * judgements_memory(store);
}

static bool add_batch(ranking_test *test, judgements *judged, const pair_batch *batch,
                      cofi_error *error)
{
    for (size_t i = 0; i < batch->count; i++) {
        size_t at = batch->position[i];
        entry pair = batch->on_grid[at];
        judgement next = {(uint16_t)row_of(pair.of[USERS]), !test->reads_candidates,
                          pair.of[ITEMS] == NOWHERE, pair.of[ITEMS],
                          test->has_own_candidates ? batch->scores[at] : 0};
        if (pair.of[USERS] == NOWHERE ||
            (next.is_relevant && pair.rating < test->options->relevant_from))
            continue;
        if (next.is_unknown)
            next.item =
                batch->reader
                    ? (place)id_hash(reader_id(batch->reader, ITEMS, batch->as_read[i].of[ITEMS]))
                    : test->unknown_items++;
        if (!judgements_add(judged, block_of(pair.of[USERS]), next, error))
            return false;
    }
    return true;
}

bool ranking_test_add(void *context, const pair_batch *batch, cofi_error *error)
{
    ranking_test *test = context;
    if (test->reads_candidates &&
        !(test->has_own_candidates = !reader_counts(batch->reader).lacks_users))
        return true;
    if (!test->has_own_candidates)
        return add_batch(test, test->judged[BY_MODEL], batch, error);
    scorer scorer =
        ranking_scorer(test->scoring->factors, &test->model->settings, test->options->popularity);
    bool ok = true;
    for (int way = BY_MODEL; ok && way < WAYS; way++) {
        scorer.is_popularity_alone = way == BY_BASELINE;
        ok = score_batch(&scorer, batch, test->scoring->granted.threads, error) &&
             add_batch(test, test->judged[way], batch, error);
    }
    return ok;
}

bool ranking_test_open(ranking_test *test, const cofi_model *model, const test_set *set,
                       const cofi_eval_options *options, const scoring *scoring, folder *folder,
                       const job *job, cofi_error *error)
{
    *test = (ranking_test){model, set, options, scoring, options->candidates};
    cofi_input candidates = {options->candidates, .rating_column = "none"};
    bool ok =
        (test->judged[BY_MODEL] = judgements_create(model->store, folder, error)) &&
        (test->judged[BY_BASELINE] = judgements_create(model->store, folder, error)) &&
        (!candidates.path || pairs_read(model->store,
                                        (pair_request){&candidates, READ_NEWCOMERS,
                                                       ranking_test_add, test, scoring->window},
                                        job, scoring->granted, error));
    test->reads_candidates = false;
    return ok;
}

static bool measure_both(ranking_test *test, recommender *recommender, const job *job,
                         cofi_metrics *metrics, cofi_error *error)
{
    size_t top = (size_t)metrics->top;
    judgements *of_baseline = test->judged[recommender ? BY_MODEL : BY_BASELINE];
    judgements_tell(test->judged[BY_MODEL], test->set, BY_MODEL);
    if (!judgements_measure(test->judged[BY_MODEL], top, recommender, job, &metrics->ranking,
                            &metrics->ranked_users, error))
        return false;
    if (recommender)
        recommender_go_by_popularity(recommender);
    judgements_tell(of_baseline, test->set, BY_BASELINE);
    return test->options->no_baselines ||
           judgements_measure(of_baseline, top, recommender, job, &metrics->popular,
                              &metrics->ranked_users, error);
}

bool ranking_test_measure(ranking_test *test, const job *job, cofi_metrics *metrics,
                          cofi_error *error)
{
    size_t held = ranking_test_memory(test->model->store) +
                  judgements_measuring_memory(test->judged[BY_MODEL]);
    if (test->has_own_candidates)
        return job_plan(job, held, 0, &(allowance){0}, error) &&
               measure_both(test, NULL, job, metrics, error);

    cofi_recommend_options options = {{metrics->top, .allow.path = test->options->candidates},
                                      test->set->was_trained_on,
                                      test->options->popularity,
                                      job->runtime};
    serving serving;
    bool ok =
        serving_begin(&serving, test->model, &options, error) &&
        serving_prepare(&serving, (serving_needs){held + test->set->held, 0, SIZE_MAX}, error) &&
        measure_both(test, serving.recommender, job, metrics, error);
    return serving_end(&serving, ok, NULL, error) == COFI_OK;
}

void ranking_test_close(ranking_test *test)
{
    for (int way = BY_MODEL; way < WAYS; way++)
        judgements_close(test->judged[way]);
}
