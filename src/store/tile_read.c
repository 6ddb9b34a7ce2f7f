#include "store/tile_read.h"

#include "base/arithmetic.h"
#include "store/tile_format.h"
#include "store/tile_layout.h"

void tile_reader_free(tile_reader *reader)
{
    codec_free(&reader->codec);
    buffer_free(&reader->plain);
    buffer_free(&reader->decoded);
}

static size_t most_plain_bytes(size_t runs, size_t count)
{
    return tile_plain_bytes((tile_head){(uint32_t)runs, 0}, count) + MOST_CODES * sizeof(float);
}

size_t tile_most_room(const store *store)
{
    return tile_bytes(smaller(store->most_ratings, BLOCK_ROWS), store->most_ratings);
}

size_t tile_reader_memory(const store *store)
{
    size_t count = store->most_ratings, runs = smaller(count, BLOCK_ROWS);
    return DECOMPRESSOR_BYTES + 2 * most_plain_bytes(runs, count) + tile_most_room(store);
}

static uint32_t block_rows(const store *store, side side, size_t tile)
{
    return store_rows(store, side, grid_block(store->grid, tile, side));
}

static size_t most_runs(const store *store, side rows, size_t number)
{
    return smaller(store_ratings(store, number), block_rows(store, rows, number));
}

size_t tile_room(const store *store, side rows, size_t number)
{
    return tile_bytes(most_runs(store, rows, number), store_ratings(store, number));
}

/* Undoes the planes and the differences, and tells whether every index is below `limit`. */
static bool decode_indices(const uint8_t *restrict planes, size_t count, uint32_t limit,
                           uint16_t *restrict indices)
{
    /* Three loops, because the compiler vectorises the first and the last. */
    for (size_t i = 0; i < count; i++)
        indices[i] = (uint16_t)(planes[i] | planes[count + i] << 8);
    uint16_t index = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++)
        indices[i] = index += indices[i];
    uint16_t beyond = 0, last = (uint16_t)(limit - 1);
    for (size_t i = 0; i < count; i++)
        beyond |= indices[i] > last;
    memset(indices + count, 0, TILE_PADDING * sizeof *indices);
    return !beyond;
}

static bool decode_starts(const uint8_t *planes, const tile *tile)
{
    uint32_t start = 0;
    for (size_t run = 0; run < tile->runs; run++) {
        uint32_t length = planes[run] | (uint32_t)planes[tile->runs + run] << 8;
        if (length == 0)
            return false;
        tile->starts[run] = start;
        start += length;
    }
    for (size_t i = 0; i < TILE_PADDING; i++)
        tile->starts[tile->runs + i] = start;
    return start == tile->count;
}

static void decode_ratings(const uint8_t *restrict planes, const void *codebook, size_t codes,
                           size_t count, float *restrict ratings)
{
    if (codes) {
        float values[MOST_CODES] = {0};
        memcpy(values, codebook, codes * sizeof(float));
#pragma GCC unroll 8
        for (size_t i = 0; i < count; i++)
            ratings[i] = values[planes[i]];
    } else {
        uint8_t *restrict bytes = (uint8_t *)ratings;
        for (size_t i = 0; i < count; i++)
            for (size_t plane = 0; plane < sizeof(float); plane++)
                bytes[i * sizeof(float) + plane] = planes[plane * count + i];
    }
    memset(ratings + count, 0, TILE_PADDING * sizeof *ratings);
}

static bool decode(const buffer *plain, size_t count, uint32_t row_limit, uint32_t column_limit,
                   void *room, tile *tile)
{
    tile_head head;
    if (plain->size < sizeof head)
        return false;
    memcpy(&head, plain->data, sizeof head);
    if (head.runs > smaller(count, row_limit) || head.codes > MOST_CODES ||
        plain->size != tile_plain_bytes(head, count))
        return false;

    size_t runs = head.runs;
    *tile = tile_at(room, runs, count);
    const uint8_t *codebook = (const uint8_t *)plain->data + sizeof head;
    const uint8_t *rows = codebook + head.codes * sizeof(float), *columns = rows + 4 * runs;
    decode_ratings(columns + 2 * count, codebook, head.codes, count, tile->ratings);
    return decode_indices(rows, runs, row_limit, tile->rows) &&
           decode_starts(rows + 2 * runs, tile) &&
           decode_indices(columns, count, column_limit, tile->columns);
}

static bool read_empty(tile_reader *reader, tile *empty, cofi_error *error)
{
    if (!tile_reserve(&reader->decoded, 0, 0, empty, error))
        return false;
    memset(reader->decoded.data, 0, reader->decoded.size);
    return true;
}

bool tile_read(tile_reader *reader, const store *store, side rows, size_t number, void *room,
               tile *decoded, cofi_error *error)
{
    const pack *tiles = store->tiles[rows];
    size_t count = store_ratings(store, number);
    size_t limit = most_plain_bytes(most_runs(store, rows, number), count);
    if (count == 0)
        return read_empty(reader, decoded, error);
    if (!codec_read(&reader->codec, tiles, number, limit, &reader->plain, error) ||
        (!room && !(room = buffer_resize(&reader->decoded, tile_room(store, rows, number), error))))
        return false;
    if (!decode(&reader->plain, count, block_rows(store, rows, number),
                block_rows(store, other_side(rows), number), room, decoded))
        return fail_damaged(error, tiles->file->path, "a tile does not decode");
    place first[SIDES] = {place_at(grid_block(store->grid, number, USERS), 0),
                          place_at(grid_block(store->grid, number, ITEMS), 0)};
    if (store->holdout.span)
        holdout_filter(store->holdout, rows, first, decoded);
    return true;
}

void tile_expect(const store *store, side rows, size_t number)
{
    const pack *tiles = store->tiles[rows];
    const pack_part *part = &tiles->parts[number];
    if (part->size)
        posix_fadvise(tiles->file->fd, (off_t)part->offset, part->size, POSIX_FADV_WILLNEED);
}
