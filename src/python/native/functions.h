/* The functions of cofi._native, whose arguments _native.pyi lists. */
#ifndef PYTHON_FUNCTIONS_H
#define PYTHON_FUNCTIONS_H

#include "call.h"

typedef PyObject *native_function(PyObject *module, PyObject *arguments);

native_function native_train, native_resume, native_update;
native_function native_convert, native_split, native_tune, native_cost;
native_function native_needs, native_code;
native_function native_info, native_verify, native_export, native_report;
native_function native_open, native_describe, native_factors, native_ids;
native_function native_predict, native_evaluate, native_recommend, native_similar;

/* Parses a monitor, a dict of keywords, and then what `format` says, and begins the call. */
#define BEGIN(call, arguments, format, ...)                                                       \
    (PyArg_ParseTuple(arguments, "OO!" format, &(call)->monitor, &PyDict_Type, &(call)->keywords, \
                      __VA_ARGS__) &&                                                             \
     call_begin(call))

/* A capsule that owns the model if `ok`. Otherwise it closes the model. */
PyObject *wrap_model(bool ok, cofi_model *model);

/* A converter for "O&". */
int unwrap_model(PyObject *capsule, void *model);

#endif
