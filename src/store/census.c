#include "store/census.h"

#include "base/arithmetic.h"
#include "base/spool.h"

enum { PARTITION_BITS = 8, PARTITIONS = 1 << PARTITION_BITS };

/* 256 for each power of two that a count can round to: see class_of. */
enum { CLASSES = 33 << 8 };

/* An id as one lane met it in one batch. In the spool, its bytes follow. */
typedef struct {
    uint64_t hash;
    uint32_t batch, number, count, size;
} sighting;

#define ERASING UINT32_MAX /* in place of a batch */

typedef struct {
    size_t limit; /* on its numbers */
    bool is_skipped;
} batch;

/* What all the sightings of an id come to. */
typedef struct {
    place place; /* in the base or NOWHERE, until it is given its own */
    bool is_present, is_erased;
} fate;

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
    buffer batches;
    uint32_t base_blocks, base_ids;
    uint32_t class_sizes[CLASSES], newcomer_class_sizes[CLASSES];

    /* The partition in hand. */
    spool_cursor cursor;
    dictionary merged;
    buffer order, fates;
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
    buffer_free(&census->fates);
}

void census_close(census *census)
{
    if (!census)
        return;
    drop_partitions(census);
    spool_close(census->placings);
    buffer_free(&census->batches);
    free(census);
}

size_t census_batches(const census *census)
{
    return census->batches.size / sizeof(batch);
}

static batch *batch_at(const census *census, size_t number)
{
    return (batch *)census->batches.data + number;
}

static bool add_sighting(census *census, sighting seen, cofi_text id, cofi_error *error)
{
    size_t partition = seen.hash >> (64 - PARTITION_BITS);
    seen.size = (uint32_t)id.size;
    return spool_append(census->sightings, partition, &seen, sizeof seen, error) &&
           spool_append(census->sightings, partition, id.bytes, id.size, error);
}

static bool end_batch(census *census, size_t limit, cofi_error *error)
{
    return buffer_append(&census->batches, &(batch){limit}, sizeof(batch), error);
}

bool census_add_store(census *census, const store *base, cofi_error *error)
{
    side side = census->side;
    id_reader of_ids = {0}, of_counts = {0};
    bool ok = true;
    for (uint32_t block = 0; ok && block < base->grid.blocks[side]; block++) {
        uint32_t rows = store_rows(base, side, block);
        const uint32_t *counts;
        const cofi_text *ids;
        ok = (counts = id_read_counts(&of_counts, base, side, block, error)) &&
             (ids = id_read_block(&of_ids, base, side, block, error));
        for (uint32_t row = 0; ok && row < rows; row++)
            ok = ids[row].size
                     ? add_sighting(census, (sighting){id_hash(ids[row]), block, row, counts[row]},
                                    ids[row], error)
                     : fail_damaged(error, base->ids[side]->file->path, "an id is empty");
        ok = ok && end_batch(census, rows, error);
        census->base_blocks++;
        census->base_ids += rows;
    }
    id_reader_free(&of_ids);
    id_reader_free(&of_counts);
    return ok;
}

bool census_add_batch(census *census, const reader *reader, cofi_error *error)
{
    uint32_t lanes = (uint32_t)reader_lanes(reader), batch = (uint32_t)census_batches(census);
    for (uint32_t lane = 0; lane < lanes; lane++) {
        const dictionary *ids = reader_dictionary(reader, (int)lane, census->side);
        for (size_t i = 0; i < ids->capacity; i++) {
            id_slot slot = ids->slots[i];
            sighting seen = {slot.hash, batch, lane + lanes * slot.number, slot.count};
            if (slot.hash && !add_sighting(census, seen, dictionary_id(ids, slot.number), error))
                return false;
        }
    }
    return end_batch(census, reader_number_limit(reader, census->side), error);
}

void census_skip_batch(census *census, size_t batch)
{
    batch_at(census, batch)->is_skipped = true;
}

bool census_erase(void *census, cofi_text id, cofi_error *error)
{
    return add_sighting(census, (sighting){id_hash(id), ERASING}, id, error);
}

/* Gets a sighting, and its slot among the merged ids. */
typedef bool sighting_visitor(census *census, sighting seen, id_slot *slot, cofi_error *error);

static inline bool each_sighting(census *census, size_t partition, sighting_visitor *visit,
                                 cofi_error *error)
{
    for (spool_rewind(&census->cursor, census->sightings, partition); census->cursor.left;) {
        char bytes[COFI_MAX_ID_BYTES];
        sighting seen;
        id_slot *slot;
        if (!spool_read(&census->cursor, &seen, sizeof seen, error) ||
            !spool_read(&census->cursor, bytes, seen.size, error))
            return false;
        if (seen.batch != ERASING && batch_at(census, seen.batch)->is_skipped)
            continue;
        if (!dictionary_reserve(&census->merged, 1, error) ||
            !(slot = dictionary_add(&census->merged, seen.hash, (cofi_text){bytes, seen.size},
                                    error)) ||
            !visit(census, seen, slot, error))
            return false;
    }
    return true;
}

static fate *fate_of(const census *census, const id_slot *id)
{
    return (fate *)census->fates.data + id->number;
}

static bool merge_sighting(census *census, sighting seen, id_slot *slot, cofi_error *error)
{
    bool is_first = slot->number == census->fates.size / sizeof(fate);
    if (is_first && !buffer_append(&census->fates, &(fate){NOWHERE}, sizeof(fate), error))
        return false;
    fate *fate = fate_of(census, slot);
    fate->is_erased |= seen.batch == ERASING;
    fate->is_present |= seen.batch != ERASING;
    if (seen.batch < census->base_blocks)
        fate->place = place_at(seen.batch, seen.number);
    slot->count += seen.count;
    return true;
}

/* Leaves the partition's distinct ids in `merged` and in `order`, with their `fates`. */
static bool merge_partition(census *census, size_t partition, cofi_error *error)
{
    dictionary *merged = &census->merged;
    dictionary_clear(merged);
    census->fates.size = 0;
    if (!each_sighting(census, partition, merge_sighting, error))
        return false;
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

static void count_id(census *census, const id_slot *id, census_totals *totals)
{
    const fate *fate = fate_of(census, id);
    if (!fate->is_present) {
        totals->not_found++;
    } else if (fate->is_erased) {
        totals->erased++;
        totals->erased_ratings += id->count;
    } else {
        totals->ids++;
        census->class_sizes[class_of(id->count)]++;
        census->newcomer_class_sizes[class_of(id->count)] += fate->place == NOWHERE;
    }
}

bool census_count(census *census, const job *job, census_totals *totals, cofi_error *error)
{
    *totals = (census_totals){0};
    for (size_t partition = 0; partition < PARTITIONS; partition++) {
        if (!merge_partition(census, partition, error))
            return false;
        const id_slot *order = census->order.data;
        for (size_t i = 0; i < census->merged.size; i++)
            count_id(census, &order[i], totals);

        /* Partitions are much alike, so the first tells whether the budget will do. */
        size_t need = dictionary_memory(&census->merged, 0, 0) + 3 * census->order.size;
        allowance unused;
        if (partition == 0 && !job_plan(job, SIDES * 2 * need, 0, &unused, error))
            return false;
    }
    return totals->ids <= COFI_MAX_IDS || fail(error, COFI_BAD_INPUT, "there are more than %u %s",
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

typedef struct {
    uint32_t blocks;
    bool appends;
    uint32_t *next_rank; /* of each class */
    id_writer *table;
} dealing;

/* Within a class, ids rank by hash: the order in which they were read leaves no trace. */
static bool place_partition(census *census, dealing dealing, cofi_error *error)
{
    dictionary *merged = &census->merged;
    id_slot *order = census->order.data;
    qsort_r(order, merged->size, sizeof *order, by_hash_and_id, merged);
    for (const id_slot *id = order; id < order + merged->size; id++) {
        fate *fate = fate_of(census, id);
        if (fate->is_erased) {
            fate->place = NOWHERE;
            continue;
        }
        if (!dealing.appends || fate->place == NOWHERE)
            fate->place = place_dealt(dealing.next_rank[class_of(id->count)]++, dealing.blocks);
        if (!id_writer_add(dealing.table, id->hash, dictionary_id(merged, id->number), fate->place,
                           id->count, error))
            return false;
    }
    return true;
}

static bool tell_batch(census *census, sighting seen, id_slot *slot, cofi_error *error)
{
    placing placed = {seen.number, fate_of(census, slot)->place};
    return seen.batch == ERASING ||
           spool_append(census->placings, seen.batch, &placed, sizeof placed, error);
}

bool census_place(census *census, uint32_t blocks, bool appends, id_writer *table,
                  cofi_error *error)
{
    uint32_t *next_rank = appends ? census->newcomer_class_sizes : census->class_sizes;
    for (uint32_t i = 0, ranked = appends ? census->base_ids : 0; i < CLASSES; i++) {
        uint32_t size = next_rank[i];
        next_rank[i] = ranked;
        ranked += size;
    }
    census->placings =
        spool_create(census->folder, census_batches(census), census->spool_bytes, error);
    bool ok = census->placings;
    for (size_t partition = 0; ok && partition < PARTITIONS; partition++)
        ok = merge_partition(census, partition, error) &&
             place_partition(census, (dealing){blocks, appends, next_rank, table}, error) &&
             each_sighting(census, partition, tell_batch, error);
    drop_partitions(census);
    return ok;
}

bool census_places(const census *census, size_t batch, buffer *places, cofi_error *error)
{
    place *place_of =
        buffer_resize(places, batch_at(census, batch)->limit * sizeof *place_of, error);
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
