/* Predictions, metrics and lists. */
#include "functions.h"
#include "keywords.h"
#include "pile.h"
#include "ratings.h"

#include <math.h>

typedef struct {
    call call;
    const cofi_model *model;
    cofi_input pairs;
    pile ratings;
} predicting;

static bool keep_predictions(void *context, const cofi_prediction *predictions, size_t count)
{
    predicting *job = context;
    bool ok = !job->call.cancelled;
    for (size_t i = 0; ok && i < count; i++)
        ok = pile_add(&job->ratings, &predictions[i].rating, sizeof(float));
    return ok;
}

static cofi_status predict(call *call)
{
    predicting *job = (predicting *)call;
    return cofi_predict(job->model, &job->pairs, &call->runtime, keep_predictions, job,
                        &call->error);
}

PyObject *native_predict(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    predicting job = {0};
    PyObject *source;
    bool ok = BEGIN(&job.call, arguments, "O&O", unwrap_model, &job.model, &source) &&
              take_input(&job.call, source, &job.pairs) && call_run(&job.call, predict);
    PyObject *result = ok ? pile_to_bytes(&job.ratings) : NULL;
    pile_free(&job.ratings);
    return call_end(&job.call, result);
}

typedef struct {
    call call;
    const cofi_model *model;
    cofi_input test;
    cofi_eval_options options;
    cofi_metrics metrics;
} evaluating;

static cofi_status evaluate(call *call)
{
    evaluating *job = (evaluating *)call;
    job->options.runtime = call->runtime;
    return cofi_evaluate(job->model, &job->test, &job->options, &job->metrics, &call->error);
}

static PyObject *metrics_to_dict(const cofi_metrics *metrics)
{
    cofi_figure figures[COFI_MAX_FIGURES], *end = figures + cofi_metrics_list(metrics, figures);
    PyObject *dict = PyDict_New();
    for (const cofi_figure *figure = figures; dict && figure < end; figure++) {
        if (isnan(figure->value))
            continue;
        PyObject *value =
            (figure->is_count ? PyLong_FromDouble : PyFloat_FromDouble)(figure->value);
        if (!value || PyDict_SetItemString(dict, figure->name, value) != 0)
            Py_CLEAR(dict);
        Py_XDECREF(value);
    }
    return dict;
}

PyObject *native_evaluate(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    evaluating job = {.options = cofi_eval_defaults()};
    PyObject *source;
    bool ok = BEGIN(&job.call, arguments, "O&O", unwrap_model, &job.model, &source) &&
              take_input(&job.call, source, &job.test) &&
              take_keywords(&job.call, eval_keys, &job.options) && call_run(&job.call, evaluate);
    return call_end(&job.call, ok ? metrics_to_dict(&job.metrics) : NULL);
}

typedef struct {
    call call;
    const cofi_model *model;
    cofi_ids ids;
    bool has_ids, has_newcomers;
    cofi_input newcomers;
    cofi_recommend_options recommend;
    cofi_similar_options similar;

    int as_text, with_titles; /* the choices */
    pile subjects, lengths, choices, scores, titles;
    cofi_list_summary summary;
} ranking;

static bool keep_list(void *context, const cofi_list *list)
{
    ranking *job = context;
    bool ok = !job->call.cancelled && pile_add_text(&job->subjects, list->id) &&
              pile_add(&job->lengths, &(int64_t){(int64_t)list->count}, sizeof(int64_t));
    for (const cofi_choice *choice = list->choices; ok && choice < list->choices + list->count;
         choice++)
        ok = pile_add_text(&job->choices, choice->id) &&
             pile_add(&job->scores, &choice->score, sizeof choice->score) &&
             (!job->with_titles || pile_add_text(&job->titles, choice->title));
    return ok;
}

static PyObject *end_ranking(ranking *job, bool ok)
{
    PyObject *result =
        ok ? Py_BuildValue("NNNNNK", pile_to_ids(&job->subjects), pile_to_bytes(&job->lengths),
                           (job->as_text ? pile_to_texts : pile_to_ids)(&job->choices),
                           pile_to_bytes(&job->scores), pile_to_texts(&job->titles),
                           (unsigned long long)job->summary.unknown)
           : NULL;
    pile *piles[] = {&job->subjects, &job->lengths, &job->choices,
                     &job->scores,   &job->titles,  NULL};
    for (pile **pile = piles; *pile; pile++)
        pile_free(*pile);
    return call_end(&job->call, result);
}

static bool take_subjects(ranking *job, PyObject *ids)
{
    job->has_ids = ids != Py_None;
    return !job->has_ids || take_ids(&job->call, ids, &job->ids);
}

static cofi_status recommend(call *call)
{
    ranking *job = (ranking *)call;
    job->recommend.runtime = call->runtime;
    if (job->has_newcomers)
        return cofi_recommend_new(job->model, &job->newcomers, &job->recommend, keep_list, job,
                                  &job->summary, &call->error);
    return cofi_recommend(job->model, job->has_ids ? &job->ids : NULL, &job->recommend, keep_list,
                          job, &job->summary, &call->error);
}

PyObject *native_recommend(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    ranking job = {.recommend = cofi_recommend_defaults()};
    PyObject *users, *ratings = Py_None;
    bool ok = BEGIN(&job.call, arguments, "O&ppOO", unwrap_model, &job.model, &job.as_text,
                    &job.with_titles, &users, &ratings);
    job.has_newcomers = ratings != Py_None;
    return end_ranking(&job,
                       ok && take_subjects(&job, users) &&
                           (!job.has_newcomers || take_input(&job.call, ratings, &job.newcomers)) &&
                           take_keywords(&job.call, recommend_keys, &job.recommend) &&
                           call_run(&job.call, recommend));
}

static cofi_status similar(call *call)
{
    ranking *job = (ranking *)call;
    job->similar.runtime = call->runtime;
    return cofi_similar(job->model, job->has_ids ? &job->ids : NULL, &job->similar, keep_list, job,
                        &job->summary, &call->error);
}

PyObject *native_similar(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    ranking job = {.similar = cofi_similar_defaults()};
    PyObject *ids;
    bool ok = BEGIN(&job.call, arguments, "O&ppO", unwrap_model, &job.model, &job.as_text,
                    &job.with_titles, &ids) &&
              take_subjects(&job, ids) && take_keywords(&job.call, similar_keys, &job.similar) &&
              call_run(&job.call, similar);
    return end_ranking(&job, ok);
}
