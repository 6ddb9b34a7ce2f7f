/*
 * The elements of a level 5 MAT-file. matio is not used to write one, because it takes each
 * variable whole, in memory, and cannot write to a pipe.
 */
#ifndef JOBS_EXPORT_MAT_FORMAT_H
#define JOBS_EXPORT_MAT_FORMAT_H

#include <cofi/store.h>

/* MATLAB reads no variable with more data than this. */
#define MAT_MOST_BYTES ((uint64_t)INT32_MAX - 128)

enum { MAT_CELL_BYTES = 64 + 2 * COFI_MAX_ID_BYTES };

/* Each of these returns the end of what it put at `at`. */

char *mat_put_header(char *at);

/* Up to the doubles, which the caller puts next, column by column. */
char *mat_begin_matrix(char *at, const char *name, uint64_t rows, uint64_t columns);

/* Up to the cells of a column, which take `bytes` in all. */
char *mat_begin_cells(char *at, const char *name, uint64_t rows, uint64_t bytes);

/* At most MAT_CELL_BYTES. Text that is not UTF-8 is taken as Latin-1. */
char *mat_put_cell(char *at, cofi_text text);

#endif
