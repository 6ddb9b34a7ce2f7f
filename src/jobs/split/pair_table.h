/* Merges the rows of each pair, and orders pairs for testing. */
#ifndef JOBS_SPLIT_PAIR_TABLE_H
#define JOBS_SPLIT_PAIR_TABLE_H

#include "base/memory.h"
#include "input/entry.h"

#include <cofi/split.h>

typedef struct {
    uint64_t user;
    uint64_t lot;  /* drawn from the seed and both ids, so it also stands for the item */
    uint64_t time; /* the latest of its rows */
    uint64_t rows;
} pair;

/* A time, and then a lot. The highest are tested. */
typedef __uint128_t rank;

static inline rank rank_at(uint64_t time, uint64_t lot)
{
    return (rank)time << 64 | lot;
}

static inline rank rank_of(const pair *pair)
{
    return rank_at(pair->time, pair->lot);
}

static inline uint64_t time_of(rank rank)
{
    return (uint64_t)(rank >> 64);
}

/* A whole number that sorts as `seconds` does. */
static inline uint64_t ordered_time(double seconds)
{
    uint64_t bits, sign = (uint64_t)1 << 63;
    memcpy(&bits, &seconds, sizeof bits);
    return seconds < 0 ? ~bits : bits | sign;
}

/* The least table is not half full with what one user has to keep. */
enum { LEAST_PAIRS = 32 * 1024, BYTES_PER_PAIR = sizeof(pair) + 6 * sizeof(uint32_t) };
_Static_assert(COFI_MAX_LEAVE_OUT < LEAST_PAIRS / 2, "a slice of one user must fit");

typedef struct {
    pair *pairs;
    size_t count, capacity;

    /* These hold places in `pairs`, counted from 1. */
    uint32_t *slots, *next_of_user, *heap;
    size_t mask;
    buffer memory;
} pair_table;

bool pair_table_create(pair_table *table, size_t capacity, cofi_error *error);
void pair_table_free(pair_table *table);

/* Readies the table for at most `rows` additions. */
void pair_table_clear(pair_table *table, uint64_t rows);

/* Of each user's pairs, keeps the `most` highest, but drops at least `least_dropped`: 0 or 1. */
void pair_table_keep_highest(pair_table *table, size_t most, size_t least_dropped);

/* The slot that holds the pair, or the free one where it belongs. */
static inline uint32_t *pair_table_slot(const pair_table *table, pair wanted)
{
    for (size_t at = wanted.lot;; at++) {
        uint32_t *slot = &table->slots[at & table->mask];
        if (!*slot || (table->pairs[*slot - 1].lot == wanted.lot &&
                       table->pairs[*slot - 1].user == wanted.user))
            return slot;
    }
}

static inline const pair *pair_table_find(const pair_table *table, pair wanted)
{
    uint32_t place = *pair_table_slot(table, wanted);
    return place ? &table->pairs[place - 1] : NULL;
}

/* False if the pair is new and the table is full. */
static inline bool pair_table_add(pair_table *table, pair added)
{
    uint32_t *slot = pair_table_slot(table, added);
    if (*slot) {
        pair *known = &table->pairs[*slot - 1];
        known->rows += added.rows;
        known->time = added.time > known->time ? added.time : known->time;
    } else if (table->count < table->capacity) {
        table->pairs[table->count] = added;
        *slot = (uint32_t)++table->count;
    }
    return *slot;
}

#endif
