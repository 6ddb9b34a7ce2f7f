/* The calls on ratings and folders that give figures. */
#include "functions.h"
#include "keywords.h"
#include "ratings.h"

typedef struct {
    call call;
    cofi_input ratings;
    const char *path;
    cofi_convert_options options;
    cofi_store_info info;
} converting;

static cofi_status convert(call *call)
{
    converting *job = (converting *)call;
    job->options.runtime = call->runtime;
    return cofi_convert(&job->ratings, job->path, &job->options, &job->info, &call->error);
}

PyObject *native_convert(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    converting job = {0};
    PyObject *source;
    bool ok = BEGIN(&job.call, arguments, "Oy", &source, &job.path) &&
              take_input(&job.call, source, &job.ratings) &&
              take_keywords(&job.call, convert_keys, &job.options) && call_run(&job.call, convert);
    return call_end(&job.call, ok ? fields_to_dict(store_info_keys, &job.info) : NULL);
}

typedef struct {
    call call;
    cofi_input ratings;
    const char *train, *test;
    cofi_split_options options;
    cofi_split_summary summary;
} splitting;

static cofi_status split(call *call)
{
    splitting *job = (splitting *)call;
    job->options.runtime = call->runtime;
    return cofi_split(&job->ratings, job->train, job->test, &job->options, &job->summary,
                      &call->error);
}

PyObject *native_split(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    splitting job = {.options = cofi_split_defaults()};
    PyObject *source;
    bool ok = BEGIN(&job.call, arguments, "Oyy", &source, &job.train, &job.test) &&
              take_input(&job.call, source, &job.ratings) &&
              take_keywords(&job.call, split_keys, &job.options) && call_run(&job.call, split);
    const field *keys = job.summary.unseen_counted ? split_unseen_keys : split_summary_keys;
    return call_end(&job.call, ok ? fields_to_dict(keys, &job.summary) : NULL);
}

typedef struct {
    call call;
    cofi_input ratings;
    cofi_tune_options options;
    cofi_tuning tuning;
} searching;

static cofi_status tune(call *call)
{
    searching *job = (searching *)call;
    job->options.runtime = call->runtime;
    return cofi_tune(&job->ratings, &job->options, &job->tuning, &call->error);
}

static PyObject *list_trials(const cofi_tuning *tuning)
{
    PyObject *list = PyList_New((Py_ssize_t)tuning->count);
    for (size_t i = 0; list && i < tuning->count; i++) {
        const cofi_trial *trial = &tuning->trials[i];
        PyObject *made = Py_BuildValue("Nsddi", fields_to_dict(settings_keys, &trial->settings),
                                       tuning->metric, trial->score, trial->spread, trial->folds);
        if (!made || PyList_SetItem(list, (Py_ssize_t)i, made) != 0)
            Py_CLEAR(list);
    }
    return list;
}

PyObject *native_tune(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    searching job = {.options = cofi_tune_defaults()};
    PyObject *source;
    bool ok = BEGIN(&job.call, arguments, "O", &source) &&
              take_input(&job.call, source, &job.ratings) &&
              take_keywords(&job.call, tune_keys, &job.options) && call_run(&job.call, tune);
    return call_end(&job.call, ok ? list_trials(&job.tuning) : NULL);
}

typedef struct {
    call call;
    cofi_input ratings;
    const char *parameters;
    cofi_cost_options options;
    cofi_cost_result result;
} costing;

static cofi_status cost(call *call)
{
    costing *job = (costing *)call;
    job->options.runtime = call->runtime;
    return cofi_cost(&job->ratings, job->parameters, &job->options, &job->result, &call->error);
}

PyObject *native_cost(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    costing job = {.options = cofi_cost_defaults()};
    PyObject *source;
    bool ok = BEGIN(&job.call, arguments, "Oy", &source, &job.parameters) &&
              take_input(&job.call, source, &job.ratings) &&
              take_keywords(&job.call, cost_keys, &job.options) && call_run(&job.call, cost);
    return call_end(&job.call, ok ? fields_to_dict(cost_result_keys, &job.result) : NULL);
}

PyObject *native_needs(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    call call = {0};
    cofi_input input = {0};
    PyObject *table;
    bool *needed = NULL;
    bool ok = BEGIN(&call, arguments, "O!", &PyTuple_Type, &table) &&
              take_input(&call, table, &input) &&
              (needed = call_allocate(&call, input.table->column_count, sizeof *needed));
    if (ok)
        cofi_table_needs(&input, needed);
    return call_end(
        &call, ok ? PyBytes_FromStringAndSize((char *)needed, (Py_ssize_t)input.table->column_count)
                  : NULL);
}

typedef struct {
    call call;
    const char *path;
    cofi_info info;
    cofi_verified verified;
} inspecting;

static cofi_status describe(call *call)
{
    inspecting *job = (inspecting *)call;
    return cofi_describe(job->path, &job->info, &call->error);
}

PyObject *native_info(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    inspecting job = {0};
    bool ok = BEGIN(&job.call, arguments, "y", &job.path) && call_run(&job.call, describe);
    return call_end(&job.call, !ok ? NULL
                               : job.info.is_model
                                   ? fields_to_dict(model_info_keys, &job.info)
                                   : fields_to_dict(store_info_keys, &job.info.store));
}

static cofi_status verify(call *call)
{
    inspecting *job = (inspecting *)call;
    return cofi_verify(job->path, &call->runtime, &job->verified, &call->error);
}

PyObject *native_verify(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    inspecting job = {0};
    bool ok = BEGIN(&job.call, arguments, "y", &job.path) && call_run(&job.call, verify);
    return call_end(&job.call, ok ? fields_to_dict(verified_keys, &job.verified) : NULL);
}
