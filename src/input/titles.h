/* Reads a file of item ids and their titles. */
#ifndef INPUT_TITLES_H
#define INPUT_TITLES_H

#include "input/lines.h"

/* The id is followed by ID_SLACK readable bytes, and the title is UTF-8. */
typedef bool title_sink(void *context, cofi_text id, cofi_text title, cofi_error *error);

bool titles_read(const location *where, const char *encoding, const job *job, title_sink *sink,
                 void *context, cofi_error *error);

#endif
