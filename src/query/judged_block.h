/* What a test set says of the users of one block, sorted and with its repeats merged. */
#ifndef QUERY_JUDGED_BLOCK_H
#define QUERY_JUDGED_BLOCK_H

#include "base/spool.h"
#include "store/store.h"

typedef struct {
    uint16_t row; /* of the user */
    bool is_relevant;
    bool is_unknown; /* then `item` only tells it from other unknown ones */
    place item;
    float score; /* where only candidates are ranked */
} judgement;

/* By user and then by item, for qsort and bsearch. */
int judgement_order(const void *left, const void *right);

/* One user's judgements: one for each item, in order. */
typedef struct {
    judgement *first;
    uint32_t count, relevant;
} judged_user;

/* All zeros is an empty one. */
typedef struct {
    size_t count; /* of the users who have a relevant item: the others are left out */
    place places[BLOCK_ROWS];
    judged_user users[BLOCK_ROWS];

    spool_cursor cursor;
    buffer room;
} judged_block;

/* In these, `judged` has a bucket of judgements for each block. */
size_t judged_block_memory(const spool *judged, uint32_t blocks);
bool judged_block_load(judged_block *loaded, const spool *judged, uint32_t block,
                       cofi_error *error);

void judged_block_free(judged_block *loaded);

#endif
