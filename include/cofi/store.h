/* Ratings files, and the compressed store that training streams from. */
#ifndef COFI_STORE_H
#define COFI_STORE_H

#include <cofi/common.h>

enum { COFI_MAX_ID_BYTES = 1024, COFI_MAX_LINE_BYTES = 256 * 1024, COFI_MAX_COLUMNS = 1024 };

#define COFI_MAX_IDS 4000000000U /* users, and likewise items */

/* What becomes of a pair that is rated more than once. */
typedef enum {
    COFI_DUPLICATES_USUAL,  /* the sum of counts, and the latest of ratings */
    COFI_DUPLICATES_LATEST, /* by the time column if there is one, and then by input order */
    COFI_DUPLICATES_MEAN,
    COFI_DUPLICATES_SUM,
    COFI_DUPLICATES_ERROR,
} cofi_duplicates;

COFI_API const char *const *cofi_duplicates_names(void); /* in order, and ending in NULL */

typedef enum {
    COFI_VALUES_USUAL, /* by the column's name, and then by its values */
    COFI_VALUES_RATINGS,
    COFI_VALUES_COUNTS,
} cofi_values;

COFI_API const char *const *cofi_values_names(void); /* in order, and ending in NULL */

/* Ratings in any form that docs/input.md lists. Only `path` is needed: the rest may be zeros. */
typedef struct {
    const char *path; /* a file, a zip, a folder, or "-" for standard input */

    /* A header name or a number from 1; the last two may be "none". NULL finds the column. */
    const char *user_column, *item_column, *rating_column, *time_column;

    const char *const *more_paths; /* read after `path`, each with its own header and format */
    size_t more_count;

    const struct cofi_table *table; /* columns in memory, in place of `path`: see table.h */

    const char *separator; /* one character, "::", "tab" or "space" */
    const char *encoding;  /* as iconv names it */
    const char *missing;   /* a rating that means unrated */
    bool wide;             /* a row for each item, and a column for each user */
    bool transpose;        /* swaps users and items */
    bool skip_bad_rows;
    double most_bad_percent; /* of the rows that may be skipped; 0 is 1% */

    /* For making a store. */
    cofi_duplicates duplicates;
    const char *names; /* a file of item ids and titles */
    cofi_values values;

    const char *time_format; /* such as "%d/%m/%Y", for the order of the day and the month */
} cofi_input;

/* Ids in memory, in a file, or both. The file has one on each line, or is a table with a header. */
typedef struct {
    const cofi_text *ids;
    size_t count;
    const char *path;
} cofi_ids;

typedef struct {
    uint64_t users, items, ratings;
    uint64_t duplicates;        /* rows beyond the first of their pair */
    uint64_t unrated;           /* rows whose rating was empty, "?", "NA" or the like */
    uint64_t bad_rows;          /* that were skipped */
    uint64_t most_item_ratings; /* of the busiest item */
    uint64_t titles;            /* items that have one */
    bool counts; /* the values count clicks, plays or the like, and are not ratings */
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

typedef struct cofi_store cofi_store;

COFI_API cofi_status cofi_store_open(const char *path, cofi_store **store, cofi_error *error);
COFI_API void cofi_store_close(cofi_store *store); /* accepts NULL */

COFI_API cofi_store_info cofi_store_describe(const cofi_store *store);

/* A user or an item, valid until the callback returns. */
typedef struct {
    cofi_text id;
    cofi_text title; /* empty unless it is an item that has one, in cofi_list_ids */
    uint64_t index;  /* its position in cofi_list_ids, from 0 */
} cofi_member;

/* Returning false from either stops the call with COFI_CANCELLED. */
typedef bool cofi_member_sink(void *context, const cofi_member *member);
typedef bool cofi_rating_sink(void *context, const cofi_member *user, const cofi_member *item,
                              float rating);

COFI_API cofi_status cofi_list_ids(const cofi_store *store, bool of_items,
                                   const cofi_runtime *runtime, cofi_member_sink *sink,
                                   void *context, cofi_error *error);

/* Gives each rating once, in the store's own order. */
COFI_API cofi_status cofi_list_ratings(const cofi_store *store, const cofi_runtime *runtime,
                                       cofi_rating_sink *sink, void *context, cofi_error *error);

#endif
