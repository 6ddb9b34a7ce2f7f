/*
 * Ratings that are already in memory, as a column of numbers or of text for each field:
 *
 *     cofi_column columns[] = {{COFI_INT32, users}, {COFI_INT64, items}, {COFI_FLOAT, stars}};
 *     cofi_input ratings = {.table = &(cofi_table){columns, 3, rows}};
 *
 * A table is read in place, and gives what the CSV of its rows gives. So the id 7 is the id "7",
 * NaN is unrated, and times are seconds, or smaller units, since 1970. Messages count rows from 1.
 */
#ifndef COFI_TABLE_H
#define COFI_TABLE_H

#include <cofi/store.h>

typedef enum {
    COFI_INT8,
    COFI_INT16,
    COFI_INT32,
    COFI_INT64,
    COFI_UINT8,
    COFI_UINT16,
    COFI_UINT32,
    COFI_UINT64,
    COFI_FLOAT, /* as ids, these two must be whole numbers */
    COFI_DOUBLE,
} cofi_type;

typedef struct {
    cofi_type type;
    const void *values; /* they need no alignment; NULL is a column of empty cells */
    ptrdiff_t stride;   /* bytes from one value to the next; 0 is the size of the type */

    /* As in a header. Up to four columns without names are user, item, rating and time. */
    const char *name;

    /* For text: each value is the index of its label, or is negative for an empty cell. */
    const cofi_text *labels;
    size_t label_count;
} cofi_column;

typedef struct cofi_table {
    const cofi_column *columns;
    size_t column_count, rows;

    /* The shape of a matrix: the ids from 0 to below these are kept, even without ratings. */
    uint64_t users, items;

    const char *name; /* for messages; NULL is "table" */
} cofi_table;

enum { COFI_TELLING_ROWS = 19 }; /* columns are chosen by their names and by so many rows */

/*
 * For callers whose columns are costly to make. Given the first rows of `input->table`, it sets a
 * flag for each column: whether any call could need its values.
 */
COFI_API void cofi_table_needs(const cofi_input *input, bool *needed);

#endif
