/* The ids and titles of one side, a block at a time. */
#ifndef STORE_LISTING_H
#define STORE_LISTING_H

#include "base/job.h"
#include "store/store.h"

typedef struct {
    side side;
    uint32_t number, count;
    uint64_t first_index;
    const cofi_text *ids, *titles; /* the titles are optional */
} member_block;

typedef bool block_visitor(void *context, const member_block *block, cofi_error *error);

/* Adds what list_blocks holds to `*bytes`. */
bool listing_memory(const store *store, side side, size_t *bytes, cofi_error *error);

bool list_blocks(const store *store, side side, const job *job, block_visitor *visit, void *context,
                 cofi_error *error);

static inline cofi_member member_in(const member_block *block, uint32_t row)
{
    return (cofi_member){block->ids[row], block->titles ? block->titles[row] : (cofi_text){"", 0},
                         block->first_index + row};
}

#endif
