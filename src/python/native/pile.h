/* Results, gathered without the GIL and turned into Python's objects at the end. */
#ifndef PYTHON_PILE_H
#define PYTHON_PILE_H

#include "call.h"

/* All zeros is an empty one. */
typedef struct {
    char *bytes;
    size_t size, capacity;
    size_t count; /* of what was added */
} pile;

/* These are false when memory runs out, and set no exception. A pile holds one kind. */
bool pile_add(pile *pile, const void *bytes, size_t size);
bool pile_add_text(pile *pile, cofi_text text);

void pile_free(pile *pile);

PyObject *pile_to_bytes(const pile *pile);

/* A list of str, in which bytes that are not UTF-8 are escaped as those of paths are. */
PyObject *pile_to_texts(const pile *pile);

/* Where each text is an integer as Python prints it, their dtype and bytes. Otherwise the list. */
PyObject *pile_to_ids(const pile *pile);

#endif
