/* Numbers ids in the order that they are first met, and counts them. */
#ifndef INPUT_DICTIONARY_H
#define INPUT_DICTIONARY_H

#include "base/checksum.h"
#include "base/memory.h"
#include "base/random.h"
#include "base/text.h"

/* Any id that is hashed must be followed by this many readable bytes. */
enum { ID_SLACK = 8 };

/* Ids up to this size have a hash of their own, so comparing hashes compares them. */
enum { SHORT_ID_BYTES = 7 };

/* Never 0 for an id that is not empty. Stores are ordered by it, so it is part of the format. */
static inline uint64_t id_hash(cofi_text id)
{
    uint64_t bits;
    if (id.size > SHORT_ID_BYTES)
        return random_mix(XXH3_64bits(id.bytes, id.size) | (uint64_t)0xFF << 56);
    memcpy(&bits, id.bytes, sizeof bits);
    return random_mix((bits & (((uint64_t)1 << 8 * id.size) - 1)) | (uint64_t)id.size << 56);
}

typedef struct {
    uint64_t hash; /* 0 in a free slot */
    uint32_t number;
    uint32_t count; /* for the caller to add to */
} id_slot;

/* All zeros is an empty dictionary. */
typedef struct {
    id_slot *slots;
    size_t capacity; /* a power of two */
    uint32_t size;
    buffer text;
    buffer ends; /* of each id in `text` */
} dictionary;

void dictionary_free(dictionary *ids);
void dictionary_clear(dictionary *ids);

/* Makes room, so that slots stay where they are for the next `more` additions. */
bool dictionary_reserve(dictionary *ids, size_t more, cofi_error *error);

/* The most that it can hold at any moment while it takes `more` ids of `bytes` bytes in all. */
size_t dictionary_memory(const dictionary *ids, size_t more, size_t bytes);

bool dictionary_occupy(dictionary *ids, id_slot *slot, uint64_t hash, cofi_text id,
                       cofi_error *error);

static inline cofi_text dictionary_id(const dictionary *ids, uint32_t number)
{
    const size_t *ends = ids->ends.data;
    size_t start = number ? ends[number - 1] : 0;
    return (cofi_text){(const char *)ids->text.data + start, ends[number] - start};
}

static inline void dictionary_prefetch(const dictionary *ids, uint64_t hash)
{
    __builtin_prefetch(&ids->slots[hash & (ids->capacity - 1)]);
}

/* The slot that holds `id`, or the free one where it belongs. The dictionary has had room made. */
static inline id_slot *dictionary_find(const dictionary *ids, uint64_t hash, cofi_text id)
{
    for (size_t at = hash;; at++) {
        id_slot *slot = &ids->slots[at & (ids->capacity - 1)];
        if (slot->hash == hash
                ? id.size <= SHORT_ID_BYTES || same_text(dictionary_id(ids, slot->number), id)
                : slot->hash == 0)
            return slot;
    }
}

/* Finds `id`, or adds it in room that dictionary_reserve made. */
static inline id_slot *dictionary_add(dictionary *ids, uint64_t hash, cofi_text id,
                                      cofi_error *error)
{
    id_slot *slot = dictionary_find(ids, hash, id);
    return slot->hash || dictionary_occupy(ids, slot, hash, id, error) ? slot : NULL;
}

/* The same for one id at a time, which makes its own room. */
static inline id_slot *dictionary_intern(dictionary *ids, cofi_text id, cofi_error *error)
{
    return dictionary_reserve(ids, 1, error) ? dictionary_add(ids, id_hash(id), id, error) : NULL;
}

#endif
