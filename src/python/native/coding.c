/* Numbers the objects of an array, so that the library can read it without the GIL. */
#include "functions.h"

#include <string.h>

/* A column holds the same few objects again and again, so most are known by their address. */
enum { RECENT_OBJECTS = 1 << 16, OBJECT_ALIGNMENT = 16 };

typedef struct {
    const PyObject *object;
    uint32_t code;
} recent;

static bool find_code(PyObject *codes, PyObject *object, uint32_t *code)
{
    PyObject *found = PyDict_GetItemWithError(codes, object);
    if (found || PyErr_Occurred()) {
        *code = found ? (uint32_t)PyLong_AsSize_t(found) : 0;
        return found;
    }
    if (PyDict_Size(codes) == COFI_MAX_IDS)
        return refuse(PyExc_ValueError, "a column has more than %u distinct values", COFI_MAX_IDS);
    *code = (uint32_t)PyDict_Size(codes);
    PyObject *number = PyLong_FromSize_t(*code);
    bool ok = number && PyDict_SetItem(codes, object, number) == 0;
    Py_XDECREF(number);
    return ok;
}

static bool code_all(const Py_buffer *objects, PyObject *codes, uint32_t *out)
{
    size_t slots = objects->shape[0] < RECENT_OBJECTS ? 64 : RECENT_OBJECTS;
    recent *cache = PyMem_Calloc(slots, sizeof *cache);
    bool ok = cache || PyErr_NoMemory();
    for (Py_ssize_t i = 0; ok && i < objects->shape[0]; i++) {
        PyObject *object;
        memcpy(&object, (const char *)objects->buf + i * objects->strides[0], sizeof(PyObject *));
        object = object ? object : Py_None;
        recent *slot =
            &cache[(uintptr_t)object / OBJECT_ALIGNMENT * 0x9E3779B97F4A7C15U >> 48 & (slots - 1)];
        if (slot->object != object) {
            slot->object = Py_NewRef(object);
            ok = find_code(codes, object, &slot->code);
            Py_DECREF(object);
        }
        out[i] = slot->code;
    }
    PyMem_Free(cache);
    return ok;
}

PyObject *native_code(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    PyObject *array, *codes = NULL;
    Py_buffer objects = {0}, out;
    if (!PyArg_ParseTuple(arguments, "Ow*", &array, &out))
        return NULL;
    bool ok = PyObject_GetBuffer(array, &objects, PyBUF_RECORDS_RO) == 0 &&
              ((objects.ndim == 1 && strcmp(objects.format, "O") == 0 &&
                (size_t)out.len == (size_t)objects.shape[0] * sizeof(uint32_t)) ||
               refuse(PyExc_TypeError, "expected objects, and room for the code of each")) &&
              (codes = PyDict_New()) && code_all(&objects, codes, out.buf);
    PyBuffer_Release(&objects);
    PyBuffer_Release(&out);
    if (!ok)
        Py_CLEAR(codes);
    return codes;
}
