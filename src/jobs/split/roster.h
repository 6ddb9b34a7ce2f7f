/* Counts the users, or the items, that training lacks. It gives up if they outgrow it. */
#ifndef JOBS_SPLIT_ROSTER_H
#define JOBS_SPLIT_ROSTER_H

#include "base/error.h"

#include <stdatomic.h>

typedef struct {
    _Atomic uint64_t *slots;
    size_t capacity; /* a power of two */
    atomic_size_t count;
    atomic_bool overflowed;
} roster;

/* For at most `most_ids`. It takes `memory` bytes at most, or else ROSTER_LEAST_BYTES. */
enum { ROSTER_LEAST_BYTES = 64 * 1024 };
bool roster_create(roster *roster, uint64_t most_ids, size_t memory, cofi_error *error);
void roster_free(roster *roster);

static inline void roster_prefetch(const roster *roster, uint64_t hash)
{
    __builtin_prefetch((const void *)&roster->slots[hash & (roster->capacity - 1)]);
}

/* From any thread. */
void roster_add(roster *roster, uint64_t hash, bool trained);

/* Then. False if it gave up. */
bool roster_count_untrained(const roster *roster, uint64_t *count);

#endif
