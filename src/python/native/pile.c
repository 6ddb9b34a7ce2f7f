#include "pile.h"

#include <stdlib.h>
#include <string.h>

typedef uint16_t text_size;

static char *extend(pile *pile, size_t size)
{
    if (pile->size + size > pile->capacity) {
        char *grown = realloc(pile->bytes, 2 * (pile->size + size));
        if (!grown)
            return NULL;
        pile->bytes = grown;
        pile->capacity = 2 * (pile->size + size);
    }
    pile->count++;
    pile->size += size;
    return pile->bytes + pile->size - size;
}

bool pile_add(pile *pile, const void *bytes, size_t size)
{
    char *room = extend(pile, size);
    return room && memcpy(room, bytes, size);
}

bool pile_add_text(pile *pile, cofi_text text)
{
    char *room = extend(pile, sizeof(text_size) + text.size);
    if (room)
        memcpy(mempcpy(room, &(text_size){(text_size)text.size}, sizeof(text_size)),
               text.size ? text.bytes : "", text.size);
    return room;
}

void pile_free(pile *pile)
{
    free(pile->bytes);
}

static cofi_text next_text(const char **at)
{
    text_size size;
    memcpy(&size, *at, sizeof size);
    *at += sizeof size + size;
    return (cofi_text){*at - size, size};
}

PyObject *pile_to_bytes(const pile *pile)
{
    return PyByteArray_FromStringAndSize(pile->bytes, (Py_ssize_t)pile->size);
}

PyObject *pile_to_texts(const pile *pile)
{
    PyObject *list = PyList_New((Py_ssize_t)pile->count);
    const char *at = pile->bytes;
    for (Py_ssize_t i = 0; list && i < (Py_ssize_t)pile->count; i++) {
        cofi_text text = next_text(&at);
        PyObject *made = PyUnicode_DecodeUTF8(text.bytes, (Py_ssize_t)text.size, "surrogateescape");
        if (!made || PyList_SetItem(list, i, made) != 0)
            Py_CLEAR(list);
    }
    return list;
}

/* Only the one spelling counts, so "007", "+7" and "-0" stay text. */
static bool parse_integer(cofi_text text, bool is_signed, uint64_t *bits)
{
    bool negative = is_signed && text.size > 0 && *text.bytes == '-';
    const char *at = text.bytes + negative, *end = text.bytes + text.size;
    if (at == end || (*at == '0' && text.size > 1))
        return false;
    uint64_t number = 0;
    for (; at < end; at++)
        if (*at < '0' || *at > '9' || __builtin_mul_overflow(number, 10, &number) ||
            __builtin_add_overflow(number, *at - '0', &number))
            return false;
    *bits = negative ? -number : number;
    return !is_signed || number <= (uint64_t)INT64_MAX + negative;
}

static bool parse_all(const pile *pile, bool is_signed, PyObject *array)
{
    uint64_t *numbers = (void *)PyByteArray_AsString(array);
    const char *at = pile->bytes;
    for (size_t i = 0; i < pile->count; i++)
        if (!parse_integer(next_text(&at), is_signed, &numbers[i]))
            return false;
    return true;
}

PyObject *pile_to_ids(const pile *pile)
{
    PyObject *array =
        PyByteArray_FromStringAndSize(NULL, (Py_ssize_t)(pile->count * sizeof(uint64_t)));
    if (!array)
        return NULL;
    const char *dtype = parse_all(pile, true, array)    ? "int64"
                        : parse_all(pile, false, array) ? "uint64"
                                                        : NULL;
    if (dtype)
        return Py_BuildValue("sN", dtype, array);
    Py_DECREF(array);
    return pile_to_texts(pile);
}
