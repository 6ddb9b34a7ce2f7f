#include "jobs/split/roster.h"

#include "base/memory.h"

/* A slot is 0, or a hash with these for its lowest bits. */
enum { ROSTER_PRESENT = 1, ROSTER_TRAINED = 2, ROSTER_MARKS = 3 };

bool roster_create(roster *roster, uint64_t most_ids, size_t memory, cofi_error *error)
{
    size_t capacity = ROSTER_LEAST_BYTES / sizeof *roster->slots;
    while (capacity * 3 / 4 < most_ids && 2 * capacity * sizeof *roster->slots <= memory)
        capacity *= 2;
    roster->capacity = capacity;
    roster->slots = allocate_pages(capacity * sizeof *roster->slots, error);
    return roster->slots;
}

void roster_free(roster *roster)
{
    free_pages((void *)roster->slots, roster->capacity * sizeof *roster->slots);
    roster->slots = NULL;
}

/* The quarter that stays free has a slot for every thread that has yet to see the overflow. */
void roster_add(roster *roster, uint64_t hash, bool trained)
{
    uint64_t marked = (hash & ~(uint64_t)ROSTER_MARKS) | ROSTER_PRESENT;
    for (size_t at = hash; !roster->overflowed; at++) {
        _Atomic uint64_t *slot = &roster->slots[at & (roster->capacity - 1)];
        uint64_t held = *slot;
        if (!held && atomic_compare_exchange_strong(slot, &held, marked)) {
            held = marked;
            if (++roster->count > roster->capacity * 3 / 4)
                roster->overflowed = true;
        }
        if ((held ^ hash) <= ROSTER_MARKS) {
            if (!(held & ROSTER_TRAINED) && trained)
                *slot |= ROSTER_TRAINED;
            return;
        }
    }
}

bool roster_count_untrained(const roster *roster, uint64_t *count)
{
    *count = 0;
    for (size_t i = 0; !roster->overflowed && i < roster->capacity; i++)
        *count += (roster->slots[i] & ROSTER_MARKS) == ROSTER_PRESENT;
    return !roster->overflowed;
}
