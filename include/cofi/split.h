/* Divides ratings into a training set and a test set. */
#ifndef COFI_SPLIT_H
#define COFI_SPLIT_H

#include <cofi/store.h>

/* Which pairs are tested first. */
typedef enum {
    COFI_SPLIT_USUAL, /* random, but by time if `after` is given */
    COFI_SPLIT_RANDOM,
    COFI_SPLIT_TIME, /* the latest */
} cofi_split_order;

COFI_API const char *const *cofi_split_order_names(void); /* in order, and ending in NULL */

enum { COFI_MAX_LEAVE_OUT = 10000 };

typedef struct {
    cofi_split_order by;

    /* At most one of these says how much is tested. With none, it is a tenth of the rows. */
    double test_fraction; /* of the rows, between 0 and 1; or NAN */
    int leave_out;        /* pairs of each user, who always keeps one for training; or 0 */
    const char *after;    /* a time: later pairs are tested; or NULL */

    int64_t seed; /* also orders the pairs that have the same time */
    cofi_runtime runtime;
} cofi_split_options;

COFI_API cofi_split_options cofi_split_defaults(void);

typedef struct {
    uint64_t train_rows, test_rows;
    uint64_t unrated, bad_rows; /* on neither side */

    /* Those of the test set that training lacks. They are counted if the budget holds every id. */
    bool unseen_counted;
    uint64_t unseen_users, unseen_items;
} cofi_split_summary;

/*
 * Reads `ratings` once, and writes each row to `train` or to `test` as CSV, in input order. All
 * rows of a pair go to one side, and its time is the latest of theirs. Either path may be "-".
 * Neither file appears before both are whole. `options` and `summary` may be NULL.
 */
COFI_API cofi_status cofi_split(const cofi_input *ratings, const char *train, const char *test,
                                const cofi_split_options *options, cofi_split_summary *summary,
                                cofi_error *error);

#endif
