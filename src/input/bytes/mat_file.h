/* The real matrices of a MATLAB file, dense or sparse, each loaded whole. */
#ifndef INPUT_BYTES_MAT_FILE_H
#define INPUT_BYTES_MAT_FILE_H

#include "base/error.h"

typedef struct mat_file mat_file;
typedef struct matvar_t matrix;

/* Whether a file that starts with these bytes is one. */
bool mat_file_starts(cofi_text bytes);

/* With its matrices, it may hold `room` bytes. `name` is for messages, and outlives it. */
mat_file *mat_file_open(const char *path, const char *name, size_t room, cofi_error *error);
void mat_file_close(mat_file *file);

size_t mat_file_memory(const mat_file *file);

bool mat_file_has(const mat_file *file, const char *variable);

/* Sets `*loaded` to NULL if the variable is not a real matrix. It lasts as long as the file. */
bool mat_file_load(mat_file *file, const char *variable, const matrix **loaded, cofi_error *error);

size_t matrix_rows(const matrix *matrix);
size_t matrix_columns(const matrix *matrix);
double matrix_cell(const matrix *matrix, size_t row, size_t column);

/* All zeros is before the first cell. */
typedef struct {
    size_t row, column;
    size_t next; /* among the cells that are stored */
} matrix_cursor;

/* Moves to the next cell that is not zero, column by column. */
bool matrix_next_nonzero(const matrix *matrix, matrix_cursor *cursor);

#endif
