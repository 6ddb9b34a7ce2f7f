/* The calls that give a model. */
#include "functions.h"
#include "keywords.h"
#include "ratings.h"

typedef struct {
    call call;
    const char *path, *parent;
    cofi_input ratings;
    cofi_train_options train;
    cofi_update_options update;
    cofi_model *model;
} training;

static cofi_run_options attached(cofi_run_options options, const call *call)
{
    options.runtime = call->runtime;
    options.on_epoch = call_on_epoch;
    return options;
}

/* Validation ratings are read with the same options as the others. */
static bool take_both(training *job, PyObject *source, PyObject *held_out, cofi_input *validation)
{
    bool ok = take_input(&job->call, source, &job->ratings);
    *validation = job->ratings;
    return ok && take_source(&job->call, held_out, validation);
}

static cofi_status train(call *call)
{
    training *job = (training *)call;
    job->train.run = attached(job->train.run, call);
    return cofi_train(&job->ratings, job->path, &job->train, &job->model, &call->error);
}

PyObject *native_train(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    training job = {.train = cofi_train_defaults()};
    PyObject *source, *validation;
    bool ok = BEGIN(&job.call, arguments, "yOO", &job.path, &source, &validation) &&
              take_both(&job, source, validation, &job.train.validation) &&
              take_keywords(&job.call, train_keys, &job.train) && call_run(&job.call, train);
    return call_end(&job.call, wrap_model(ok, job.model));
}

static cofi_status resume(call *call)
{
    training *job = (training *)call;
    cofi_run_options options = attached(job->train.run, call);
    return cofi_resume(job->path, job->train.settings.epochs, &options, &job->model, &call->error);
}

PyObject *native_resume(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    static const field fields[] = {
        {"epochs", AS_COUNT, offsetof(cofi_train_options, settings.epochs)},
        {"run", AS_FIELDS, offsetof(cofi_train_options, run), .fields = run_keys},
        {0},
    };
    training job = {.train = cofi_train_defaults()};
    bool ok = BEGIN(&job.call, arguments, "y", &job.path) &&
              take_keywords(&job.call, fields, &job.train) && call_run(&job.call, resume);
    return call_end(&job.call, wrap_model(ok, job.model));
}

static cofi_status update(call *call)
{
    training *job = (training *)call;
    job->update.run = attached(job->update.run, call);
    return cofi_update(job->parent, &job->ratings, job->path, &job->update, &job->model,
                       &call->error);
}

PyObject *native_update(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    training job = {.update = cofi_update_defaults()};
    PyObject *source, *validation;
    bool ok = BEGIN(&job.call, arguments, "yyOO", &job.path, &job.parent, &source, &validation) &&
              take_both(&job, source, validation, &job.update.validation) &&
              take_keywords(&job.call, update_keys, &job.update) && call_run(&job.call, update);
    return call_end(&job.call, wrap_model(ok, job.model));
}

static cofi_status open_model(call *call)
{
    training *job = (training *)call;
    return cofi_model_open(job->path, &call->runtime, &job->model, &call->error);
}

PyObject *native_open(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    training job = {0};
    bool ok = BEGIN(&job.call, arguments, "y", &job.path) && call_run(&job.call, open_model);
    return call_end(&job.call, wrap_model(ok, job.model));
}
