#include "input/dictionary.h"

#include "base/arithmetic.h"

static size_t capacity_for(const dictionary *ids, size_t more)
{
    size_t capacity = larger(ids->capacity, 256);
    while (capacity < 2 * (ids->size + more))
        capacity *= 2;
    return capacity;
}

void dictionary_free(dictionary *ids)
{
    free_pages(ids->slots, ids->capacity * sizeof(id_slot));
    buffer_free(&ids->text);
    buffer_free(&ids->ends);
    *ids = (dictionary){0};
}

void dictionary_clear(dictionary *ids)
{
    if (ids->size)
        memset(ids->slots, 0, ids->capacity * sizeof(id_slot));
    ids->size = 0;
    ids->text.size = ids->ends.size = 0;
}

bool dictionary_reserve(dictionary *ids, size_t more, cofi_error *error)
{
    size_t capacity = capacity_for(ids, more);
    if (capacity == ids->capacity)
        return true;
    id_slot *slots = allocate_pages(capacity * sizeof *slots, error);
    if (!slots)
        return false;
    for (size_t i = 0; i < ids->capacity; i++) {
        if (!ids->slots[i].hash)
            continue;
        size_t at = ids->slots[i].hash;
        while (slots[at & (capacity - 1)].hash)
            at++;
        slots[at & (capacity - 1)] = ids->slots[i];
    }
    free_pages(ids->slots, ids->capacity * sizeof *slots);
    ids->slots = slots;
    ids->capacity = capacity;
    return true;
}

size_t dictionary_memory(const dictionary *ids, size_t more, size_t bytes)
{
    size_t capacity = capacity_for(ids, more);
    size_t outgrown = capacity > ids->capacity ? capacity / 2 : 0;
    return (capacity + outgrown) * sizeof(id_slot) + ids->text.size + bytes + ids->ends.size +
           more * sizeof(size_t);
}

bool dictionary_occupy(dictionary *ids, id_slot *slot, uint64_t hash, cofi_text id,
                       cofi_error *error)
{
    size_t end = ids->text.size + id.size;
    if (!buffer_reserve(&ids->text, end + ID_SLACK, error) ||
        !buffer_append(&ids->text, id.bytes, id.size, error) ||
        !buffer_append(&ids->ends, &end, sizeof end, error))
        return false;
    *slot = (id_slot){.hash = hash, .number = ids->size++};
    return true;
}
