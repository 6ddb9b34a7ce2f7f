/* The rows as they were read, kept until their ids have places and they can go to the tiler. */
#ifndef STORE_ROW_SPOOL_H
#define STORE_ROW_SPOOL_H

#include "input/reader.h"
#include "store/entry_spool.h"
#include "store/tiler.h"

/* All zeros, and then `spool`, makes a fresh one. */
typedef struct {
    spool *spool; /* one bucket */
    uint64_t rows, rows_sorted;
    bool stamped;     /* any of them */
    bool mixes_dates; /* with and without dashes; the caller sets this before sorting */
    spool_cursor cursor;
} row_spool;

entry_sink row_spool_add;

/* Passes the rows up to the `end`th to the tiler, with `places` for the reader's numbers. */
bool row_spool_sort(row_spool *rows, uint64_t end, const buffer places[SIDES], tiler *tiler,
                    const job *job, int threads, cofi_error *error);

/* Passes over the rows up to the `end`th. */
bool row_spool_skip(row_spool *rows, uint64_t end, cofi_error *error);

void row_spool_free(row_spool *rows);

#endif
