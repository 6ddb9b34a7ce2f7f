#include "query/evaluate.h"

#include "model/settings.h"
#include "query/baseline.h"
#include "query/error_sums.h"
#include "query/membership.h"
#include "query/ranking_test.h"

enum { USUAL_TOP = 10 };

typedef struct evaluation {
    const cofi_model *model;
    const test_set *test;
    cofi_eval_options options;
    bool predicts; /* ratings, as an implicit model does not */
    job job;
    folder *folder;
    scoring scoring;
    factors *biases;
    ranking_test ranking;

    error_sums all, seen, unseen[SIDES], by_mean, by_biases;
    cofi_metrics metrics;
} evaluation;

cofi_eval_options cofi_eval_defaults(void)
{
    return (cofi_eval_options){.relevant_from = NAN, .popularity = NAN};
}

static void tell(const evaluation *evaluation, way way, entry pair, float prediction)
{
    const test_set *test = evaluation->test;
    if (test->on_prediction && evaluation->predicts)
        test->on_prediction(test->context, way, pair, prediction);
}

/* In input order, so that the sums do not depend on where batches end. */
static bool add_errors(evaluation *evaluation, const pair_batch *batch, cofi_error *error)
{
    scorer scorer = scorer_for(evaluation->scoring.factors, &evaluation->model->settings);
    if (evaluation->predicts &&
        !score_batch(&scorer, batch, evaluation->scoring.granted.threads, error))
        return false;
    for (size_t i = 0; i < batch->count; i++) {
        entry pair = batch->on_grid[batch->position[i]];
        float score = evaluation->predicts ? batch->scores[batch->position[i]] : NAN;
        if (!check_chance(&evaluation->model->settings, pair.rating, error))
            return false;
        errors_add(&evaluation->all, score, pair.rating, scorer.gives_chance);
        tell(evaluation, BY_MODEL, pair, score);
        if (!is_unseen(pair))
            errors_add(&evaluation->seen, score, pair.rating, scorer.gives_chance);
        for (side side = USERS; side <= ITEMS; side++)
            if (pair.of[side] == NOWHERE)
                errors_add(&evaluation->unseen[side], score, pair.rating, scorer.gives_chance);
    }
    return true;
}

static bool add_baselines(evaluation *evaluation, const pair_batch *batch, cofi_error *error)
{
    const cofi_store_info *known = &evaluation->model->store->record.info;
    scorer scorer = scorer_for(evaluation->biases, &(cofi_settings){.model = COFI_MODEL_BIASED});
    bool as_chances = evaluation->model->settings.loss == COFI_LOSS_LOGISTIC;
    if (!score_batch(&scorer, batch, evaluation->scoring.granted.threads, error))
        return false;
    for (size_t i = 0; i < batch->count; i++) {
        float rating = batch->as_read[i].rating, score = batch->scores[batch->position[i]];
        errors_add(&evaluation->by_mean, as_chances ? as_chance(known, scorer.mean) : scorer.mean,
                   rating, as_chances);
        score = as_chances ? as_chance(known, score) : score;
        errors_add(&evaluation->by_biases, score, rating, as_chances);
        tell(evaluation, BY_BASELINE, batch->on_grid[batch->position[i]], score);
    }
    return true;
}

static bool take_batch(void *context, const pair_batch *batch, cofi_error *error)
{
    evaluation *evaluation = context;
    evaluation->predicts &=
        !evaluation->metrics.top || !batch->reader || !reader_counts(batch->reader).lacks_ratings;
    return add_errors(evaluation, batch, error) &&
           (!evaluation->biases || !evaluation->predicts ||
            add_baselines(evaluation, batch, error)) &&
           (evaluation->options.no_baselines || evaluation->test->was_trained_on ||
            count_stored_pairs(evaluation->model->store, batch, evaluation->scoring.granted.threads,
                               &evaluation->metrics.trained_on, error)) &&
           (!evaluation->metrics.top || ranking_test_add(&evaluation->ranking, batch, error));
}

static bool check_options(evaluation *evaluation, cofi_error *error)
{
    const cofi_eval_options *options = &evaluation->options;
    evaluation->metrics.top = options->top || evaluation->predicts ? options->top : USUAL_TOP;
    bool is_for_ranking =
        options->candidates || !isnan(options->relevant_from) || !isnan(options->popularity);
    return evaluation->metrics.top > 0 || (options->top == 0 && !is_for_ranking) ||
           fail(error, COFI_BAD_ARGUMENT, "the options for ranking need --top N, with N from 1");
}

static bool fits_baseline(const evaluation *evaluation)
{
    return !evaluation->options.no_baselines && evaluation->predicts;
}

static bool begin(evaluation *evaluation, const cofi_model *model, const test_set *test,
                  const cofi_eval_options *options, cofi_error *error)
{
    const cofi_ranking unranked = {NAN, NAN, NAN, NAN, NAN, NAN};
    *evaluation = (struct evaluation){model, test, options ? *options : cofi_eval_defaults(),
                                      !solver_is(&model->settings, IMPLICIT),
                                      .metrics = {.ranking = unranked, .popular = unranked}};
    if (!check_options(evaluation, error) ||
        !job_begin(&evaluation->job, &evaluation->options.runtime, error) ||
        (test->input && !inputs_check_paths(test->input, error)))
        return false;
    evaluation->job.held += test->held;
    const store *store = model->store;
    size_t shared = (fits_baseline(evaluation) ? baseline_memory(store) : 0) +
                    (evaluation->metrics.top ? ranking_test_memory(store) : 0);
    size_t per_thread = evaluation->options.no_baselines ? 0 : baseline_thread_memory(store);
    return scoring_open(&evaluation->scoring, model, &evaluation->job, shared, per_thread, error);
}

static bool prepare(evaluation *evaluation, cofi_error *error)
{
    const store *store = evaluation->model->store;
    const job *job = &evaluation->job;
    bool ranks = evaluation->metrics.top, fits = fits_baseline(evaluation);
    return (!(ranks || fits) || (evaluation->folder = folder_temporary(error))) &&
           (!fits || (evaluation->biases = baseline_fit(store, evaluation->folder, job,
                                                        &evaluation->scoring.granted, error))) &&
           (!ranks || ranking_test_open(&evaluation->ranking, evaluation->model, evaluation->test,
                                        &evaluation->options, &evaluation->scoring,
                                        evaluation->folder, job, error));
}

static bool read_test(evaluation *evaluation, cofi_error *error)
{
    const test_set *test = evaluation->test;
    reading reading = evaluation->metrics.top && isnan(evaluation->options.relevant_from)
                          ? READ_ANY
                          : READ_RATINGS;
    pair_request request = {test->input, reading, take_batch, evaluation,
                            evaluation->scoring.window};
    bool ok = prepare(evaluation, error) &&
              (test->input ? pairs_read(evaluation->model->store, request, &evaluation->job,
                                        evaluation->scoring.granted, error)
                           : test->source(test->context, take_batch, evaluation, error));
    factors_close(evaluation->biases);
    scoring_close(&evaluation->scoring);
    return ok;
}

bool evaluation_fits(const cofi_model *model, const test_set *test,
                     const cofi_eval_options *options, cofi_error *error)
{
    evaluation evaluation;
    bool ok = begin(&evaluation, model, test, options, error);
    scoring_close(&evaluation.scoring);
    return ok;
}

bool evaluate(const cofi_model *model, const test_set *test, const cofi_eval_options *options,
              cofi_metrics *metrics, cofi_error *error)
{
    evaluation evaluation;
    bool ok = begin(&evaluation, model, test, options, error) && read_test(&evaluation, error) &&
              (!evaluation.metrics.top || ranking_test_measure(&evaluation.ranking, &evaluation.job,
                                                               &evaluation.metrics, error));
    ranking_test_close(&evaluation.ranking);
    folder_close(evaluation.folder);

    *metrics = evaluation.metrics;
    metrics->has_baselines = !evaluation.options.no_baselines;
    metrics->all = errors_of(evaluation.all);
    metrics->seen = errors_of(evaluation.seen);
    metrics->unseen_user = errors_of(evaluation.unseen[USERS]);
    metrics->unseen_item = errors_of(evaluation.unseen[ITEMS]);
    metrics->by_mean = errors_of(evaluation.by_mean);
    metrics->by_biases = errors_of(evaluation.by_biases);
    return ok;
}

cofi_status cofi_evaluate(const cofi_model *model, const cofi_input *test,
                          const cofi_eval_options *options, cofi_metrics *metrics,
                          cofi_error *error)
{
    return status_of(evaluate(model, &(test_set){test}, options, metrics, error), error);
}
