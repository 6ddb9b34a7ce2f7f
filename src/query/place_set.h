/* A bit for each place of one side. */
#ifndef QUERY_PLACE_SET_H
#define QUERY_PLACE_SET_H

#include "store/store.h"

static inline size_t place_set_bytes(const store *store, side side)
{
    return (size_t)store->grid.blocks[side] * BLOCK_ROWS / 8;
}

static inline bool place_set_has(const uint8_t *set, place place)
{
    return set[place / 8] >> place % 8 & 1;
}

static inline void place_set_put(uint8_t *set, place place, bool is_in)
{
    set[place / 8] =
        (uint8_t)((set[place / 8] & ~(1U << place % 8)) | (unsigned)is_in << place % 8);
}

/* Returns whether the place is new to the set. */
static inline bool place_set_add(uint8_t *set, place place)
{
    bool is_new = !place_set_has(set, place);
    place_set_put(set, place, true);
    return is_new;
}

#endif
