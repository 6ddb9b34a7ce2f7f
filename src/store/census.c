#include "store/census.h"

#include "base/arithmetic.h"
#include "base/spool.h"

enum { PARTITION_BITS = 8, PARTITIONS = 1 << PARTITION_BITS, CLASSES = 33 << 8 };

/* An id as one lane met it in one batch. In the spool, its bytes follow. */
typedef struct {
    uint64_t hash;
    uint32_t batch, number, count, size;
} sighting;

typedef struct {
    uint32_t number;
    place place;
} placing;

struct census {
    folder *folder;
    side side;
    size_t spool_bytes;
    spool *sightings; /* by the top bits of the hash */
    spool *placings;  /* by batch */
    buffer limits;    /* on the numbers of each batch */
    uint64_t class_sizes[CLASSES];

    /* The partition in hand. */
    spool_cursor cursor;
    dictionary merged;
    buffer order, places;
};

static size_t least_spool_bytes(void)
{
    return 4 * spool_least_memory(PARTITIONS);
}

size_t census_memory(void)
{
    return sizeof(census) + 2 * least_spool_bytes() + SPOOL_MOST_CHUNK;
}

census *census_create(folder *folder, side side, size_t spare, cofi_error *error)
{
    census *census = allocate(1, sizeof *census, error);
    if (!census)
        return NULL;
    census->folder = folder;
    census->side = side;
    census->spool_bytes = least_spool_bytes() + spare / 2;
    if ((census->sightings = spool_create(folder, PARTITIONS, census->spool_bytes, error)))
        return census;
    census_close(census);
    return NULL;
}

static void drop_partitions(census *census)
{
    spool_close(census->sightings);
    census->sightings = NULL;
    spool_cursor_free(&census->cursor);
    dictionary_free(&census->merged);
    buffer_free(&census->order);
    buffer_free(&census->places);
}

void census_close(census *census)
{
    if (!census)
        return;
    drop_partitions(census);
    spool_close(census->placings);
    buffer_free(&census->limits);
    free(census);
}

static size_t batches(const census *census)
{
    return census->limits.size / sizeof(size_t);
}

bool census_add_batch(census *census, const reader *reader, cofi_error *error)
{
    uint32_t lanes = (uint32_t)reader_lanes(reader), batch = (uint32_t)batches(census);
    for (uint32_t lane = 0; lane < lanes; lane++) {
        const dictionary *ids = reader_dictionary(reader, (int)lane, census->side);
        for (size_t i = 0; i < ids->capacity; i++) {
            id_slot slot = ids->slots[i];
            if (!slot.hash)
                continue;
            cofi_text id = dictionary_id(ids, slot.number);
            sighting seen = {slot.hash, batch, lane + lanes * slot.number, slot.count,
                             (uint32_t)id.size};
            size_t partition = slot.hash >> (64 - PARTITION_BITS);
            if (!spool_append(census->sightings, partition, &seen, sizeof seen, error) ||
                !spool_append(census->sightings, partition, id.bytes, id.size, error))
                return false;
        }
    }
    size_t limit = reader_number_limit(reader, census->side);
    return buffer_append(&census->limits, &limit, sizeof limit, error);
}

/* Reads the next sighting, and returns its slot among the merged ids. */
static id_slot *next_sighting(census *census, sighting *seen, cofi_error *error)
{
    char bytes[COFI_MAX_ID_BYTES];
    return spool_read(&census->cursor, seen, sizeof *seen, error) &&
                   spool_read(&census->cursor, bytes, seen->size, error) &&
                   dictionary_reserve(&census->merged, 1, error)
               ? dictionary_add(&census->merged, seen->hash, (cofi_text){bytes, seen->size}, error)
               : NULL;
}

/* Leaves the partition's distinct ids in `merged`, and their slots in `order`. */
static bool merge_partition(census *census, size_t partition, cofi_error *error)
{
    dictionary *merged = &census->merged;
    dictionary_clear(merged);
    for (spool_rewind(&census->cursor, census->sightings, partition); census->cursor.left;) {
        sighting seen;
        id_slot *slot = next_sighting(census, &seen, error);
        if (!slot)
            return false;
        slot->count += seen.count;
    }
    id_slot *order = buffer_resize(&census->order, merged->size * sizeof *order, error);
    for (size_t i = 0; order && i < merged->capacity; i++)
        if (merged->slots[i].hash)
            order[merged->slots[i].number] = merged->slots[i];
    return order;
}

/* Counts that agree in their top 9 bits share a class, and more ratings give a lower class. */
static size_t class_of(uint32_t count)
{
    float value = (float)larger(count, 1);
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return CLASSES - 1 - ((bits >> 15) - (127 << 8));
}

bool census_count(census *census, const job *job, uint64_t *ids, cofi_error *error)
{
    *ids = 0;
    for (size_t partition = 0; partition < PARTITIONS; partition++) {
        if (!merge_partition(census, partition, error))
            return false;
        const id_slot *order = census->order.data;
        for (size_t i = 0; i < census->merged.size; i++)
            census->class_sizes[class_of(order[i].count)]++;
        *ids += census->merged.size;

        /* Partitions are much alike, so the first tells whether the budget will do. */
        size_t need = dictionary_memory(&census->merged, 0, 0) + 3 * census->order.size;
        allowance unused;
        if (partition == 0 && !job_plan(job, SIDES * 2 * need, 0, &unused, error))
            return false;
    }
    return *ids <= COFI_MAX_IDS || fail(error, COFI_BAD_INPUT, "there are more than %u %s",
                                        COFI_MAX_IDS, side_name(census->side));
}

static int by_hash_and_id(const void *left, const void *right, void *ids)
{
    const id_slot *a = left, *b = right;
    if (a->hash != b->hash)
        return a->hash < b->hash ? -1 : 1;
    cofi_text x = dictionary_id(ids, a->number), y = dictionary_id(ids, b->number);
    return x.size != y.size ? (int)x.size - (int)y.size : memcmp(x.bytes, y.bytes, x.size);
}

/* Within a class, ids rank by hash: the order in which they were read leaves no trace. */
static bool place_partition(census *census, uint32_t blocks, uint64_t *next_rank, id_writer *table,
                            cofi_error *error)
{
    dictionary *merged = &census->merged;
    id_slot *order = census->order.data;
    place *places = buffer_resize(&census->places, merged->size * sizeof *places, error);
    if (!places)
        return false;
    qsort_r(order, merged->size, sizeof *order, by_hash_and_id, merged);
    for (const id_slot *id = order; id < order + merged->size; id++) {
        uint32_t rank = (uint32_t)next_rank[class_of(id->count)]++;
        places[id->number] = place_at(rank % blocks, rank / blocks);
        if (!id_writer_add(table, id->hash, dictionary_id(merged, id->number), places[id->number],
                           id->count, error))
            return false;
    }
    return true;
}

static bool tell_batches(census *census, size_t partition, cofi_error *error)
{
    const place *places = census->places.data;
    for (spool_rewind(&census->cursor, census->sightings, partition); census->cursor.left;) {
        sighting seen;
        const id_slot *slot = next_sighting(census, &seen, error);
        if (!slot)
            return false;
        placing placed = {seen.number, places[slot->number]};
        if (!spool_append(census->placings, seen.batch, &placed, sizeof placed, error))
            return false;
    }
    return true;
}

bool census_place(census *census, uint32_t blocks, id_writer *table, cofi_error *error)
{
    uint64_t *next_rank = census->class_sizes;
    for (uint64_t i = 0, ranked = 0; i < CLASSES; i++) {
        uint64_t size = next_rank[i];
        next_rank[i] = ranked;
        ranked += size;
    }
    census->placings = spool_create(census->folder, batches(census), census->spool_bytes, error);
    bool ok = census->placings;
    for (size_t partition = 0; ok && partition < PARTITIONS; partition++)
        ok = merge_partition(census, partition, error) &&
             place_partition(census, blocks, next_rank, table, error) &&
             tell_batches(census, partition, error);
    drop_partitions(census);
    return ok;
}

bool census_places(const census *census, size_t batch, buffer *places, cofi_error *error)
{
    const size_t *limits = census->limits.data;
    place *place_of = buffer_resize(places, limits[batch] * sizeof *place_of, error);
    spool_cursor cursor = {0};
    bool ok = place_of;
    for (spool_rewind(&cursor, census->placings, batch); ok && cursor.left;) {
        placing placed;
        if ((ok = spool_read(&cursor, &placed, sizeof placed, error)))
            place_of[placed.number] = placed.place;
    }
    spool_cursor_free(&cursor);
    return ok;
}
