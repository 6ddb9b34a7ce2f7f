#include "keywords.h"

#include "ratings.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

// NOLINTBEGIN(misc-no-recursion): as deep as the tables are nested

static bool take_whole(const field *field, PyObject *given, long long most, long long *number)
{
    int overflow, least = field->type == AS_COUNT;
    *number = PyLong_AsLongLongAndOverflow(given, &overflow);
    return !PyErr_Occurred() && ((*number >= least && *number <= most) ||
                                 refuse(PyExc_ValueError, "%s must be from %d to %lld, and is %R",
                                        field->key, least, most, given));
}

static bool take_choice(const field *field, PyObject *given, int *choice)
{
    const char *const *names = field->names();
    char all[256] = "";
    for (*choice = 0; names[*choice]; ++*choice) {
        if (PyUnicode_Check(given) && PyUnicode_CompareWithASCIIString(given, names[*choice]) == 0)
            return true;
        snprintf(all + strlen(all), sizeof all - strlen(all), "%s%s", *all ? ", " : "",
                 names[*choice]);
    }
    return refuse(PyExc_ValueError, "%s must be one of %s, and is %R", field->key, all, given);
}

/* A column and a missing value may be given as numbers. */
static bool take_text(call *call, PyObject *given, const char **text)
{
    PyObject *spelled = PyNumber_Check(given) ? call_hold(call, PyObject_Str(given)) : given;
    return spelled && take_path(call, spelled, text);
}

static bool take_value(call *call, const field *field, PyObject *given, void *value)
{
    long long number;
    switch (field->type) {
    case AS_FLAG:
        *(bool *)value = PyObject_IsTrue(given);
        break;
    case AS_INT:
    case AS_COUNT:
        if (take_whole(field, given, INT_MAX, &number))
            *(int *)value = (int)number;
        break;
    case AS_LONG:
        if (take_whole(field, given, INT64_MAX, &number))
            *(int64_t *)value = number;
        break;
    case AS_REAL:
        *(double *)value = PyFloat_AsDouble(given);
        break;
    case AS_TEXT:
        return take_text(call, given, value);
    case AS_CHOICE:
        return take_choice(field, given, value);
    case AS_IDS:
        return take_ids(call, given, value);
    case AS_CHARS:
    case AS_FIELDS:
        break;
    }
    return !PyErr_Occurred();
}

static bool take_keyword(call *call, const field *field, void *value)
{
    PyObject *given = PyDict_GetItemString(call->keywords, field->key);
    if (!given)
        return true;
    if (!call_hold(call, Py_NewRef(given)) || PyDict_DelItemString(call->keywords, field->key) != 0)
        return false;
    return given == Py_None || take_value(call, field, given, value) ||
           (PyErr_ExceptionMatches(PyExc_TypeError) &&
            refuse(PyExc_TypeError, "%s cannot be %R", field->key, Py_TYPE(given)));
}

bool take_keywords(call *call, const field *fields, void *to)
{
    bool ok = true;
    for (const field *field = fields; ok && field->key; field++) {
        void *value = (char *)to + field->offset;
        ok = field->type == AS_FIELDS ? take_keywords(call, field->fields, value)
                                      : take_keyword(call, field, value);
    }
    return ok;
}

/* Whether the value stands for a default that is not known yet. */
static bool is_unset(const field *field, const void *value)
{
    return (field->type == AS_COUNT && *(const int *)value == 0) ||
           (field->type == AS_REAL && isnan(*(const double *)value)) ||
           (field->type == AS_CHOICE && strcmp(field->names()[*(const int *)value], "usual") == 0);
}

/* None for a value that is left out. */
static PyObject *value_from(const field *field, const void *value)
{
    if (is_unset(field, value))
        return Py_NewRef(Py_None);
    switch (field->type) {
    case AS_FLAG:
        return PyBool_FromLong(*(const bool *)value);
    case AS_INT:
    case AS_COUNT:
        return PyLong_FromLong(*(const int *)value);
    case AS_LONG:
        return PyLong_FromLongLong(*(const int64_t *)value);
    case AS_REAL:
        return PyFloat_FromDouble(*(const double *)value);
    case AS_TEXT:
        return Py_BuildValue("z", *(const char *const *)value);
    case AS_CHARS:
        return PyUnicode_FromString(value);
    case AS_CHOICE:
        return PyUnicode_FromString(field->names()[*(const int *)value]);
    case AS_FIELDS:
        return fields_to_dict(field->fields, value);
    case AS_IDS:
        break;
    }
    return Py_NewRef(Py_None);
}

PyObject *fields_to_dict(const field *fields, const void *from)
{
    PyObject *dict = PyDict_New();
    for (const field *field = fields; dict && field->key; field++) {
        PyObject *value = value_from(field, (const char *)from + field->offset);
        if (!value ||
            (value != Py_None &&
             (field->type == AS_FIELDS ? PyDict_Update(dict, value)
                                       : PyDict_SetItemString(dict, field->key, value)) != 0))
            Py_CLEAR(dict);
        Py_XDECREF(value);
    }
    return dict;
}

// NOLINTEND(misc-no-recursion)
