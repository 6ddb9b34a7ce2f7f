/* Goes through the table and files of an input, piece by piece, and counts what they held. */
#ifndef INPUT_INPUTS_H
#define INPUT_INPUTS_H

#include "input/parser.h"

typedef struct {
    uint64_t rows, unrated, bad, commented;
    largest_ratings largest;
    unsigned time_forms;             /* see stamp.h */
    bool lacks_users, lacks_ratings; /* whether a file had no such column */
    bool has_ratings; /* whether one had a column of values that its header does not call counts */
} row_counts;

typedef struct {
    const cofi_input *input;
    reading reading;
    const job *job;
    const cofi_store_info *scale; /* optional: earlier ratings, which these have to fit */
    row_counts counts;
    cofi_error first_bad;
    buffer digests; /* XXH128_hash_t: for a store, of the text of each file that has ended */

    /* The file under way. */
    size_t opened; /* how many have been */
    location where;
    lines source;
    layout layout;
    uint64_t line, listed;
    uint64_t declared[SIDES];    /* so far */
    uint64_t taken, fingerprint; /* of a table's rows, likewise */
} inputs;

static inline bool input_is_given(const cofi_input *input)
{
    return input->path || input->table;
}

/* The path of input `i`, counting from 0, or NULL past the last. A table has its name. */
const char *input_path(const cofi_input *input, size_t i);

/* Fails if a file is missing, so that this is known before the others have been read. */
bool inputs_check_paths(const cofi_input *input, cofi_error *error);

/* Checks the last file, and opens the next. If there is none, it sets `*finished`. */
bool inputs_advance(inputs *inputs, size_t room, bool *finished, cofi_error *error);

/* Readies the parser for the file's next piece, or sets `*ended`. */
bool inputs_take(inputs *inputs, parser *parser, bool *ended, cofi_error *error);

/* Counts a parsed piece, in order, and gives its lines their numbers in the file. */
bool inputs_count(inputs *inputs, parser *parser, bool parsed, cofi_error *error);

void inputs_close(inputs *inputs);

#endif
