#include "jobs/split/pair_table.h"

#include "base/arithmetic.h"

enum { MOST_PAIRS = 1 << 30, SLOTS_PER_PAIR = 4 };

bool pair_table_create(pair_table *table, size_t capacity, cofi_error *error)
{
    capacity = clamp(capacity, 1, MOST_PAIRS);
    *table = (pair_table){.capacity = capacity};
    if (!(table->pairs = buffer_resize(&table->memory, capacity * BYTES_PER_PAIR, error)))
        return false;
    table->slots = (uint32_t *)(table->pairs + capacity);
    table->next_of_user = table->slots + SLOTS_PER_PAIR * capacity;
    table->heap = table->next_of_user + capacity;
    return true;
}

void pair_table_free(pair_table *table)
{
    buffer_free(&table->memory);
}

static void clear_slots(pair_table *table)
{
    memset(table->slots, 0, (table->mask + 1) * sizeof *table->slots);
}

void pair_table_clear(pair_table *table, uint64_t rows)
{
    size_t most_slots = SLOTS_PER_PAIR * clamp(rows, 1, table->capacity);
    table->mask = ((size_t)1 << (63 - __builtin_clzll(most_slots))) - 1;
    table->count = 0;
    clear_slots(table);
}

/* Makes each slot the head of a list of one user's pairs. */
static void link_users(pair_table *table)
{
    clear_slots(table);
    for (uint32_t i = 0; i < table->count; i++) {
        uint64_t user = table->pairs[i].user;
        uint32_t *head = &table->slots[user & table->mask];
        for (size_t at = user; *head && table->pairs[*head - 1].user != user;)
            head = &table->slots[++at & table->mask];
        table->next_of_user[i] = *head;
        *head = i + 1;
    }
}

static bool is_lower(const pair_table *table, uint32_t place, uint32_t other)
{
    return rank_of(&table->pairs[place - 1]) < rank_of(&table->pairs[other - 1]);
}

/* In a heap that has the lowest on top. */
static void sift_down(const pair_table *table, size_t at, size_t size)
{
    uint32_t *heap = table->heap, sinking = heap[at];
    for (size_t child; (child = 2 * at + 1) < size; at = child) {
        child += child + 1 < size && is_lower(table, heap[child + 1], heap[child]);
        if (!is_lower(table, heap[child], sinking))
            break;
        heap[at] = heap[child];
    }
    heap[at] = sinking;
}

/* A pair that is dropped has no rows. */
static void drop_lowest(pair_table *table, uint32_t head, size_t most, size_t least_dropped)
{
    uint32_t *heap = table->heap;
    size_t count = 0;
    for (uint32_t place = head; place; place = table->next_of_user[place - 1])
        heap[count++] = place;
    size_t kept = smaller(most, count - least_dropped);
    for (size_t at = kept / 2; at-- > 0;)
        sift_down(table, at, kept);
    for (size_t i = kept; i < count; i++) {
        uint32_t dropped = heap[i];
        if (kept && is_lower(table, heap[0], dropped)) {
            dropped = heap[0];
            heap[0] = heap[i];
            sift_down(table, 0, kept);
        }
        table->pairs[dropped - 1].rows = 0;
    }
}

void pair_table_keep_highest(pair_table *table, size_t most, size_t least_dropped)
{
    link_users(table);
    for (size_t at = 0; at <= table->mask; at++)
        if (table->slots[at])
            drop_lowest(table, table->slots[at], most, least_dropped);

    size_t count = table->count;
    table->count = 0;
    clear_slots(table);
    for (size_t i = 0; i < count; i++)
        if (table->pairs[i].rows)
            pair_table_add(table, table->pairs[i]);
}
