/* Ratings files, and the compressed store that training streams from. */
#ifndef COFI_STORE_H
#define COFI_STORE_H

#include <cofi/common.h>

enum { COFI_MAX_ID_BYTES = 1024, COFI_MAX_LINE_BYTES = 256 * 1024, COFI_MAX_COLUMNS = 1024 };

/* Rows of user, item and rating. */
typedef struct {
    const char *path; /* a text file, or "-" for standard input */

    /* A header name or a number from 1. NULL finds the column by its name or its position. */
    const char *user_column;
    const char *item_column;
    const char *rating_column;
} cofi_input;

typedef struct {
    uint64_t users, items, ratings;
    uint64_t duplicates; /* rows that a later rating of the same pair replaced */
    uint64_t unrated;    /* rows whose rating was empty, "?", "NA", "NaN" or "null" */
    double mean, deviation, min, max;
    uint32_t user_blocks, item_blocks; /* the grid of tiles */
    uint64_t csr_bytes, csc_bytes, id_bytes;
} cofi_store_info;

typedef struct {
    bool force; /* replace an existing store, in one step once the new one is whole */
    cofi_runtime runtime;
} cofi_convert_options;

/* Reads `ratings` once and writes the store folder `path`. `options` and `info` may be NULL. */
COFI_API cofi_status cofi_convert(const cofi_input *ratings, const char *path,
                                  const cofi_convert_options *options, cofi_store_info *info,
                                  cofi_error *error);

#endif
