/* A file of delimited rows that one thread reads: titles, ids or features. */
#ifndef INPUT_ROW_FILE_H
#define INPUT_ROW_FILE_H

#include "input/sample.h"

/* All zeros is a closed one. */
typedef struct {
    lines source; /* its separator is 0 until "sep=;" or the caller sets it */
    buffer piece;
    cofi_text text; /* what is left of the piece */
    uint64_t line;  /* the number of the line in hand */
    sample *sample; /* for the caller to study `text` with */
} row_file;

/* What an open one holds. */
size_t row_file_memory(void);

/* Passes over blank lines, comments and "sep=;". `where` outlives the file. */
bool row_file_open(row_file *file, const location *where, const char *encoding, const job *job,
                   cofi_error *error);
void row_file_close(row_file *file);

/* Passes over the lines above a header, if there is one. */
void row_file_skip_title(row_file *file, header_test *is_header, const void *context);

/* Passes over the lines before `next`, which is in `text`. */
void row_file_skip_to(row_file *file, const char *next);

/* Passes over the first row, when the sample is of `text`. */
void row_file_skip_row(row_file *file);

/* Each cell is followed by ID_SLACK readable bytes, and `text` starts after the row. */
typedef bool cells_visitor(void *context, const cells *row, cofi_error *error);

/* Splits the rest of the file into `row`, and visits all but comments and blank rows. */
bool row_file_read(row_file *file, cells row, cells_visitor *visit, void *context,
                   cofi_error *error);

/* Puts the file and the line in front of the cause in `error`, and returns false. */
bool row_file_blame(const row_file *file, cofi_error *error);

#endif
