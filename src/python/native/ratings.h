/* Python's paths, arrays and ids as the library's. They last until the call ends. */
#ifndef PYTHON_RATINGS_H
#define PYTHON_RATINGS_H

#include "call.h"

bool take_path(call *call, PyObject *given, const char **path);

/* From a tuple of bytes, or a path. */
bool take_ids(call *call, PyObject *given, cofi_ids *ids);

/* From None, a list of paths, or a Table of _ratings.py. The options of `input` stay. */
bool take_source(call *call, PyObject *given, cofi_input *input);

/* The same, with the keywords for reading. */
bool take_input(call *call, PyObject *given, cofi_input *input);

#endif
