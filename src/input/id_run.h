/* Finds a run of a column's ids in a lane's dictionary, mostly without spelling them. */
#ifndef INPUT_ID_RUN_H
#define INPUT_ID_RUN_H

#include "input/column.h"
#include "input/dictionary.h"

enum { MEMO_VALUES = 1 << 18, MEMO_BYTES = MEMO_VALUES * sizeof(uint32_t) };

/* Where the dictionary holds the id of each small value. All zeros is an empty one. */
typedef struct {
    buffer slots;    /* uint32_t: 1 + the index of the slot, or 0 */
    size_t capacity; /* of the dictionary then; slots move when it changes */
} id_memo;

typedef struct {
    const value_run *values;
    dictionary *ids;
    id_memo *memo;
    value_run hashes;           /* 0 for a value that is no id */
    id_slot *slots[RUN_VALUES]; /* NULL where the memo has none, and then there is a text */
    cofi_text texts[RUN_VALUES];
    char room[RUN_VALUES][SPELLING_BYTES];
} id_run;

/*
 * Sets all that follows `memo`. The dictionary must not grow while the run is in use. A table of
 * few `rows` gets a small memo.
 */
bool id_run_find(id_run *run, size_t count, size_t rows, cofi_error *error);

id_slot *id_run_add(id_run *run, size_t i, cofi_error *error);

static inline id_slot *id_run_slot(id_run *run, size_t i, cofi_error *error)
{
    return run->slots[i] ? run->slots[i] : id_run_add(run, i, error);
}

/* A column that is not there is LONE_USER's. */
cofi_text id_run_text(id_run *run, size_t i);

#endif
