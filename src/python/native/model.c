/* An open model, and what it holds. */
#include "functions.h"
#include "keywords.h"
#include "pile.h"
#include "ratings.h"

static const char model_name[] = "cofi_model", factors_name[] = "cofi_factors";

static void close_model(PyObject *capsule)
{
    cofi_model_close(PyCapsule_GetPointer(capsule, model_name));
}

PyObject *wrap_model(bool ok, cofi_model *model)
{
    PyObject *capsule = ok ? PyCapsule_New(model, model_name, close_model) : NULL;
    if (!capsule)
        cofi_model_close(model);
    return capsule;
}

int unwrap_model(PyObject *capsule, void *model)
{
    return (*(const cofi_model **)model = PyCapsule_GetPointer(capsule, model_name)) != NULL;
}

PyObject *native_describe(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    const cofi_model *model;
    if (!PyArg_ParseTuple(arguments, "O&", unwrap_model, &model))
        return NULL;
    cofi_info info = cofi_model_describe(model);
    return fields_to_dict(model_info_keys, &info);
}

typedef struct {
    call call;
    const cofi_model *model;
    cofi_factors *factors;
} mapping;

static cofi_status map_factors(call *call)
{
    mapping *job = (mapping *)call;
    return cofi_factors_open(job->model, &job->factors, &call->error);
}

static void close_factors(PyObject *capsule)
{
    cofi_factors_close(PyCapsule_GetPointer(capsule, factors_name));
}

static PyObject *describe_rows(cofi_rows rows)
{
    return Py_BuildValue("nNnNn", (Py_ssize_t)rows.count, PyLong_FromVoidPtr((void *)rows.factors),
                         (Py_ssize_t)(rows.factor_stride * sizeof(float)),
                         PyLong_FromVoidPtr((void *)rows.biases),
                         (Py_ssize_t)(rows.bias_stride * sizeof(float)));
}

PyObject *native_factors(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    mapping job = {0};
    bool ok = BEGIN(&job.call, arguments, "O&", unwrap_model, &job.model) &&
              call_run(&job.call, map_factors);
    cofi_factors *found = job.factors;
    PyObject *owner = ok ? PyCapsule_New(found, factors_name, close_factors) : NULL;
    if (!owner)
        cofi_factors_close(found);
    return call_end(&job.call,
                    owner ? Py_BuildValue("NiNNf(ff)", owner, found->rank,
                                          describe_rows(found->users), describe_rows(found->items),
                                          found->mean, found->min, found->max)
                          : NULL);
}

typedef struct {
    call call;
    const cofi_model *model;
    int of_items, titles;
    pile texts;
} listing;

static bool keep_member(void *context, const cofi_member *member)
{
    listing *job = context;
    return pile_add_text(&job->texts, job->titles ? member->title : member->id);
}

static cofi_status list_ids(call *call)
{
    listing *job = (listing *)call;
    return cofi_list_ids(cofi_model_store(job->model), job->of_items, &call->runtime, keep_member,
                         job, &call->error);
}

PyObject *native_ids(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    listing job = {0};
    bool ok =
        BEGIN(&job.call, arguments, "O&pp", unwrap_model, &job.model, &job.of_items, &job.titles) &&
        call_run(&job.call, list_ids);
    PyObject *result = !ok          ? NULL
                       : job.titles ? pile_to_texts(&job.texts)
                                    : pile_to_ids(&job.texts);
    pile_free(&job.texts);
    return call_end(&job.call, result);
}

typedef struct {
    call call;
    const cofi_model *model;
    const char *path;
    cofi_export_options options;
} exporting;

static cofi_status export(call *call)
{
    exporting *job = (exporting *)call;
    job->options.runtime = call->runtime;
    return cofi_export_model(job->model, job->path, &job->options, &call->error);
}

PyObject *native_export(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    exporting job = {0};
    bool ok = BEGIN(&job.call, arguments, "O&y", unwrap_model, &job.model, &job.path) &&
              take_keywords(&job.call, export_keys, &job.options) && call_run(&job.call, export);
    return call_end(&job.call, ok ? Py_NewRef(Py_None) : NULL);
}

typedef struct {
    call call;
    const cofi_model *model;
    const char *path;
    cofi_report_options options;
} reporting;

static cofi_status report(call *call)
{
    reporting *job = (reporting *)call;
    job->options.runtime = call->runtime;
    return cofi_report(job->model, job->path, &job->options, &call->error);
}

PyObject *native_report(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    reporting job = {0};
    PyObject *test;
    bool ok = BEGIN(&job.call, arguments, "O&yzO", unwrap_model, &job.model, &job.path,
                    &job.options.title, &test) &&
              take_input(&job.call, test, &job.options.test) && call_run(&job.call, report);
    return call_end(&job.call, ok ? Py_NewRef(Py_None) : NULL);
}
