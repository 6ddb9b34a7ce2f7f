/* The first rows of a text, split on a copy, for working out how the text is laid out. */
#ifndef INPUT_SAMPLE_H
#define INPUT_SAMPLE_H

#include "input/lines.h"

enum { SAMPLE_ROWS = 20, SAMPLE_COLUMNS = COFI_MAX_COLUMNS };

typedef struct {
    size_t count;
    cells row[SAMPLE_ROWS];
    separator separator;
    size_t first_end; /* where the second row starts in the text */
    cofi_text cells[SAMPLE_ROWS][SAMPLE_COLUMNS + 1];
    char copy[PIECE_BYTES + LINES_SLACK];
} sample;

/* `text` is whole lines. After the first row, blank rows and comments are left out. */
void sample_split(sample *sample, cofi_text text, separator separator);

/* Splits by `given`, or if that is 0, by what gives the most even rows. Returns the separator. */
separator sample_choose_separator(sample *sample, cofi_text text, separator given);

/* Whether `test` holds for this column in more than half of the rows from `first` that have it. */
bool sample_mostly(const sample *sample, size_t first, size_t column, bool (*test)(cofi_text));

bool row_has_number(const cells *row);
size_t row_filled_cells(const cells *row);

/* Whether the first row of a sample of two lines is surely a header. */
typedef bool header_test(const void *context, const sample *sample);

/* Takes off the lines above a header, unless they could be data, and returns how many. */
uint64_t sample_skip_title(sample *sample, cofi_text *text, separator given, header_test *is_header,
                           const void *context);

/* Whether the line has only blanks, and the separators that spreadsheets pad it with. */
bool line_is_blank(const char *line);

/* What a spreadsheet's "sep=;" declares, and 0 for any other line. */
separator line_declares_separator(cofi_text line);

/* Reads up to the first line that is not blank, counting lines from 1. There may be none. */
bool sample_start(lines *source, buffer *piece, cofi_text *text, uint64_t *line, cofi_error *error);
bool refuse_empty_file(const lines *source, cofi_error *error);

#endif
