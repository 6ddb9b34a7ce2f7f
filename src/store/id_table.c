#include "store/id_table.h"

#include "base/arithmetic.h"
#include "base/checksum.h"

void id_reader_free(id_reader *reader)
{
    codec_free(&reader->codec);
    buffer_free(&reader->plain);
    buffer_free(&reader->ids);
}

static bool refuse(const pack *table, cofi_error *error)
{
    return fail_damaged(error, table->file->path, "its ids do not decode");
}

static bool read_array(id_reader *reader, const pack *table, size_t part, size_t size,
                       cofi_error *error)
{
    return codec_read(&reader->codec, table, part, size, &reader->plain, error) &&
           (reader->plain.size == size || refuse(table, error));
}

/* Reads a part that ends in an id list, after `prefix` bytes for each id. */
static const cofi_text *read_list(id_reader *reader, const pack *table, size_t part, size_t prefix,
                                  cofi_error *error)
{
    buffer *plain = &reader->plain;
    size_t count = table->parts[part].count, at = count * (prefix + sizeof(uint16_t));
    if (!codec_read(&reader->codec, table, part, at + count * COFI_MAX_ID_BYTES, plain, error) ||
        (plain->size < at && !refuse(table, error)) ||
        !buffer_reserve(plain, plain->size + ID_SLACK, error))
        return NULL;
    cofi_text *ids = buffer_resize(&reader->ids, count * sizeof *ids, error);
    if (!ids)
        return NULL;
    const char *bytes = plain->data;
    const uint16_t *sizes = (const void *)(bytes + count * prefix);
    size_t i = 0;
    for (; i < count && at <= plain->size && sizes[i] <= COFI_MAX_ID_BYTES; at += sizes[i++])
        ids[i] = (cofi_text){bytes + at, sizes[i]};
    return (i == count && at == plain->size) || refuse(table, error) ? ids : NULL;
}

const uint32_t *id_read_counts(id_reader *reader, const store *store, side side, uint32_t block,
                               cofi_error *error)
{
    size_t size = store_rows(store, side, block) * sizeof(uint32_t);
    return read_array(reader, store->ids[side], block, size, error) ? reader->plain.data : NULL;
}

static const cofi_text *read_rows(id_reader *reader, const pack *table, size_t part, uint32_t rows,
                                  cofi_error *error)
{
    return (part < table->count && table->parts[part].count == rows) || refuse(table, error)
               ? read_list(reader, table, part, 0, error)
               : NULL;
}

const cofi_text *id_read_block(id_reader *reader, const store *store, side side, uint32_t block,
                               cofi_error *error)
{
    return read_rows(reader, store->ids[side], id_list_part(store->grid.blocks[side], block),
                     store_rows(store, side, block), error);
}

const cofi_text *id_read_titles(id_reader *reader, const store *store, uint32_t block,
                                cofi_error *error)
{
    return read_rows(reader, store->titles, block, store_rows(store, ITEMS, block), error);
}

/* Judged by the first block. Dealing makes the others much alike. */
static bool list_memory(const pack *table, size_t part, size_t *bytes, cofi_error *error)
{
    buffer frame = {0};
    bool ok = part >= table->count || pack_read(table, part, &frame, error);
    size_t plain = frame.size ? ZSTD_getFrameContentSize(frame.data, frame.size) : 0;
    *bytes += ID_READER_BYTES / 2 + frame.size + smaller(plain, 17 * MIB) * 5 / 4;
    buffer_free(&frame);
    return ok;
}

bool id_block_memory(const store *store, side side, size_t *bytes, cofi_error *error)
{
    return list_memory(store->ids[side], id_list_part(store->grid.blocks[side], 0), bytes, error);
}

bool id_titles_memory(const store *store, size_t *bytes, cofi_error *error)
{
    return !store->titles || list_memory(store->titles, 0, bytes, error);
}

static void mark_pages(const uint64_t *directory, size_t pages, const dictionary *wanted,
                       bool *needed)
{
    for (const id_slot *slot = wanted->slots; slot < wanted->slots + wanted->capacity; slot++) {
        if (!slot->hash)
            continue;
        size_t page = 0;
        for (size_t left = pages; left > 1; left -= left / 2)
            page += directory[page + left / 2] <= slot->hash ? left / 2 : 0;
        needed[page] = true;
    }
}

static bool search_page(id_reader *reader, const store *store, side side, size_t page,
                        const dictionary *wanted, place *places, size_t step, cofi_error *error)
{
    const pack *table = store->ids[side];
    size_t part = id_page_part(store->grid.blocks[side], page);
    if (table->parts[part].count > ID_PAGE_BYTES)
        return refuse(table, error);
    const cofi_text *ids = read_list(reader, table, part, sizeof(place), error);
    if (!ids)
        return false;
    const place *listed = reader->plain.data;
    for (size_t i = 0; i < table->parts[part].count; i++) {
        const id_slot *slot = dictionary_find(wanted, id_hash(ids[i]), ids[i]);
        if (!slot->hash)
            continue;
        if (!store_has(store, side, listed[i]))
            return refuse(table, error);
        places[slot->number * step] = listed[i];
    }
    return true;
}

bool id_find(id_reader *reader, const store *store, side side, const dictionary *wanted,
             place *places, size_t step, cofi_error *error)
{
    const pack *table = store->ids[side];
    uint32_t blocks = store->grid.blocks[side];
    size_t pages = table->count - id_page_part(blocks, 0);
    for (size_t n = 0; n < wanted->size; n++)
        places[n * step] = NOWHERE;
    if (wanted->size == 0)
        return true;

    bool *needed = allocate(pages, sizeof *needed, error);
    bool ok = needed &&
              read_array(reader, table, id_directory_part(blocks), pages * sizeof(uint64_t), error);
    if (ok)
        mark_pages(reader->plain.data, pages, wanted, needed);
    for (size_t page = 0; ok && page < pages; page++)
        ok = !needed[page] || search_page(reader, store, side, page, wanted, places, step, error);
    free(needed);
    return ok;
}

/* Of the first `rows` ids of a block, in order. */
static bool digest_ids(id_reader *reader, const store *store, side side, uint32_t block,
                       uint32_t rows, XXH128_hash_t *digest, cofi_error *error)
{
    const cofi_text *ids = id_read_block(reader, store, side, block, error);
    XXH3_state_t state;
    XXH3_128bits_reset(&state);
    for (size_t row = 0; ids && row < rows; row++) {
        XXH3_128bits_update(&state, &ids[row].size, sizeof ids[row].size);
        XXH3_128bits_update(&state, ids[row].bytes, ids[row].size);
    }
    *digest = XXH3_128bits_digest(&state);
    return ids;
}

bool id_places_kept(const store *before, const store *after, bool *kept, cofi_error *error)
{
    id_reader reader = {0};
    bool ok = true;
    *kept = memcmp(&before->grid, &after->grid, sizeof(grid)) == 0;
    for (side side = USERS; side <= ITEMS; side++)
        for (uint32_t block = 0; ok && *kept && block < before->grid.blocks[side]; block++) {
            uint32_t rows = store_rows(before, side, block);
            XXH128_hash_t old_ids, new_ids;
            *kept = rows <= store_rows(after, side, block) &&
                    (ok = digest_ids(&reader, before, side, block, rows, &old_ids, error) &&
                          digest_ids(&reader, after, side, block, rows, &new_ids, error)) &&
                    XXH128_isEqual(old_ids, new_ids);
        }
    id_reader_free(&reader);
    return ok;
}
