#include "ratings.h"

#include "keywords.h"

#include <string.h>

bool take_path(call *call, PyObject *given, const char **path)
{
    PyObject *bytes;
    return PyUnicode_FSConverter(given, &bytes) && call_hold(call, bytes) &&
           (*path = PyBytes_AsString(bytes));
}

/* A tuple and its bytes cannot change while the GIL is released. */
static bool take_texts(call *call, PyObject *tuple, const cofi_text **texts, size_t *count)
{
    Py_ssize_t length = PyTuple_Size(tuple), size;
    cofi_text *made = length < 0 ? NULL : call_allocate(call, (size_t)length, sizeof *made);
    for (Py_ssize_t i = 0; made && i < length; i++) {
        char *bytes;
        if (PyBytes_AsStringAndSize(PyTuple_GetItem(tuple, i), &bytes, &size) != 0)
            return false;
        made[i] = (cofi_text){bytes, (size_t)size};
    }
    *texts = made;
    *count = (size_t)length;
    return made;
}

bool take_ids(call *call, PyObject *given, cofi_ids *ids)
{
    return PyTuple_Check(given) ? take_texts(call, given, &ids->ids, &ids->count)
                                : take_path(call, given, &ids->path);
}

static bool find_type(const Py_buffer *view, cofi_type *type)
{
    const char *code = view->format + strspn(view->format, "@=");
    int doublings = __builtin_ctzll((unsigned long long)view->itemsize);
    if (*code && strchr("bhilq", *code))
        *type = COFI_INT8 + doublings;
    else if (*code && strchr("?BHILQ", *code))
        *type = COFI_UINT8 + doublings;
    else if (*code == 'f' || *code == 'd')
        *type = *code == 'f' ? COFI_FLOAT : COFI_DOUBLE;
    else
        return refuse(PyExc_TypeError, "a column cannot have the format %s", view->format);
    return true;
}

/* The memoryview that is held keeps the array from being resized. */
static bool take_values(call *call, PyObject *array, size_t rows, cofi_column *column)
{
    Py_buffer view;
    PyObject *pinned = call_hold(call, PyMemoryView_FromObject(array));
    if (!pinned || PyObject_GetBuffer(pinned, &view, PyBUF_RECORDS_RO) != 0)
        return false;
    bool ok = (view.ndim == 1 && (size_t)view.shape[0] == rows) ||
              refuse(PyExc_ValueError, "each column must have one dimension, and the same length");
    column->values = view.buf;
    column->stride = ok ? view.strides[0] : 0;
    ok = ok && find_type(&view, &column->type) &&
         (column->stride != 0 || rows < 2 || refuse(PyExc_ValueError, "a column has no stride"));
    PyBuffer_Release(&view);
    return ok;
}

static bool take_column(call *call, PyObject *given, size_t rows, cofi_column *column)
{
    PyObject *values, *labels;
    return PyArg_ParseTuple(given, "zOO", &column->name, &values, &labels) &&
           (values == Py_None || take_values(call, values, rows, column)) &&
           (labels == Py_None || take_texts(call, labels, &column->labels, &column->label_count));
}

static bool take_table(call *call, PyObject *given, cofi_input *input)
{
    const char *name;
    PyObject *list;
    Py_ssize_t rows, users, items;
    if (!PyArg_ParseTuple(given, "sO!n(nn)", &name, &PyTuple_Type, &list, &rows, &users, &items))
        return false;
    size_t count = (size_t)PyTuple_Size(list);
    cofi_column *columns = call_allocate(call, count, sizeof *columns);
    cofi_table *table = columns ? call_allocate(call, 1, sizeof *table) : NULL;
    if (!table)
        return false;
    *table = (cofi_table){columns, count, (size_t)rows, (uint64_t)users, (uint64_t)items, name};
    input->table = table;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = take_column(call, PyTuple_GetItem(list, (Py_ssize_t)i), table->rows, &columns[i]);
    return ok;
}

static bool take_paths(call *call, PyObject *list, cofi_input *input)
{
    size_t count = (size_t)PyList_Size(list);
    const char **paths = call_allocate(call, count + 1, sizeof *paths);
    bool ok = paths;
    for (size_t i = 0; ok && i < count; i++)
        ok = take_path(call, PyList_GetItem(list, (Py_ssize_t)i), &paths[i]);
    if (ok && count > 0) {
        input->path = paths[0];
        input->more_paths = paths + 1;
        input->more_count = count - 1;
    }
    return ok;
}

bool take_source(call *call, PyObject *given, cofi_input *input)
{
    input->path = NULL;
    input->table = NULL;
    input->more_count = 0;
    return given == Py_None || (PyList_Check(given) ? take_paths : take_table)(call, given, input);
}

bool take_input(call *call, PyObject *given, cofi_input *input)
{
    return take_keywords(call, reading_keys, input) && take_source(call, given, input);
}
