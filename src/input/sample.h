/* The first rows of a text, split on a copy, for working out how the text is laid out. */
#ifndef INPUT_SAMPLE_H
#define INPUT_SAMPLE_H

#include "input/lines.h"

enum { SAMPLE_ROWS = 20, SAMPLE_COLUMNS = COFI_MAX_COLUMNS };

typedef struct {
    size_t count;
    cells row[SAMPLE_ROWS];
    size_t first_end; /* where the second row starts in the text */
    cofi_text cells[SAMPLE_ROWS][SAMPLE_COLUMNS + 1];
    char copy[PIECE_BYTES + LINES_SLACK];
} sample;

/* `text` is whole lines. After the first row, blank rows and comments are left out. */
void sample_split(sample *sample, cofi_text text, separator separator);

/* Splits by the separator that gives the most even rows, and returns it. */
separator sample_choose_separator(sample *sample, cofi_text text);

/* Whether `test` holds for this column in more than half of the rows from `first` that have it. */
bool sample_mostly(const sample *sample, size_t first, size_t column, bool (*test)(cofi_text));

/* Reads up to the first line that is not blank, counting lines from 1. Fails on an empty file. */
bool sample_start(lines *source, buffer *piece, cofi_text *text, uint64_t *line, cofi_error *error);

#endif
