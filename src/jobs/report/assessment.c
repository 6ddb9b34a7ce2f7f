#include "jobs/report/assessment.h"

#include "jobs/report/own_pairs.h"

typedef struct {
    const cofi_model *model;
    const cofi_input *test;
    const job *job;
    const survey *survey;
    assessment *assessment;
} assessing;

static outcomes *of_user(const assessing *assessing, way way, place user)
{
    size_t group = user == NOWHERE ? 0 : assessing->survey->user_groups[user];
    return &assessing->assessment->by_activity[group][way];
}

static void add_prediction(void *context, way way, entry pair, float prediction)
{
    const assessing *assessing = context;
    size_t group = histogram_group(&assessing->survey->values, pair.rating);
    bool is_chance = assessing->model->settings.loss == COFI_LOSS_LOGISTIC;
    errors_add(&assessing->assessment->by_value[group][way].errors, prediction, pair.rating,
               is_chance);
    errors_add(&of_user(assessing, way, pair.of[USERS])->errors, prediction, pair.rating,
               is_chance);
}

static void add_list(void *assessing, way way, place user, double ndcg)
{
    outcomes *outcomes = of_user(assessing, way, user);
    outcomes->lists++;
    outcomes->ndcg += ndcg;
}

static bool give_own_pairs(void *context, pair_visitor *visit, void *visitor_context,
                           cofi_error *error)
{
    const assessing *assessing = context;
    return own_pairs_visit(assessing->model, assessing->job, visit, visitor_context, error);
}

static test_set test_set_for(assessing *assessing)
{
    const cofi_model *model = assessing->model;
    return (test_set){.input = assessing->test,
                      .source = give_own_pairs,
                      .was_trained_on = !assessing->test && !model->validation,
                      .held = survey_memory(model->store) +
                              (assessing->test ? 0 : own_pairs_memory(model)),
                      .on_prediction = add_prediction,
                      .on_list = add_list,
                      .context = assessing};
}

static cofi_eval_options options_for(const job *job)
{
    cofi_eval_options options = cofi_eval_defaults();
    options.runtime = job->runtime;
    return options;
}

bool assessment_fits(const cofi_model *model, const cofi_input *test, const job *job,
                     cofi_error *error)
{
    assessing assessing = {model, test};
    test_set set = test_set_for(&assessing);
    cofi_eval_options options = options_for(job);
    return evaluation_fits(model, &set, &options, error);
}

bool assess(assessment *assessment, const cofi_model *model, const cofi_input *test,
            const survey *survey, const job *job, cofi_error *error)
{
    /* The store holds a holdout too. The baselines must not learn it, nor lists take it as seen. */
    const cofi_settings *settings = &model->settings;
    store trained_on = *model->store;
    cofi_model as_trained = *model;
    trained_on.holdout = holdout_for(settings->holdout, settings->fold, settings->seed);
    as_trained.store = &trained_on;

    assessing assessing = {test ? model : &as_trained, test, job, survey, assessment};
    test_set set = test_set_for(&assessing);
    cofi_eval_options options = options_for(job);
    assessment->ground = test ? ON_TEST : model->validation ? ON_VALIDATION : ON_TRAINING;
    return evaluate(assessing.model, &set, &options, &assessment->metrics, error);
}
