#include "store/bucket.h"

#include "base/arithmetic.h"
#include "store/tile_splice.h"

/* Only repeated pairs make a bucket larger than this. */
enum { MOST_ENTRIES = HEAVY_TILE_RATINGS };

typedef struct {
    bucket_builder *builder;
    const buckets *all;
    size_t bucket;
    repeat_sink *sink;
    void *context;
} build;

size_t bucket_builder_memory(const store *base)
{
    /* Beside the matrix and the encoder: the entries, sorted and not, and both finished frames. */
    size_t each = 2 * sizeof(stamped_entry) + TILE_MATRIX_ENTRY_BYTES + TILE_ENCODE_ENTRY_BYTES;
    size_t splicing = base ? tile_reader_memory(base) + tile_bytes(BLOCK_ROWS, MOST_ENTRIES) : 0;
    return sizeof(bucket_builder) + COMPRESSOR_BYTES + SPOOL_MOST_CHUNK + MOST_ENTRIES * each +
           splicing;
}

void bucket_builder_free(bucket_builder *builder)
{
    spool_cursor_free(&builder->cursor);
    tile_matrix_free(&builder->matrix);
    codec_free(&builder->codec);
    tile_reader_free(&builder->stored);
    buffer *buffers[] = {&builder->entries, &builder->sorted, &builder->ends,   &builder->planes,
                         &builder->tiles,   &builder->frames, &builder->spliced};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        buffer_free(buffers[i]);
}

static size_t tiles_per_bucket(const buckets *all)
{
    return divide_up(grid_tiles(all->grid), all->count);
}

/* Moves `entries` to `sorted`, in order of tile and otherwise as they were, and fills `ends`. */
static bool sort_by_tile(bucket_builder *builder, const buckets *all, cofi_error *error)
{
    size_t count = builder->entries.size / sizeof(stamped_entry), tiles = tiles_per_bucket(all);
    const stamped_entry *entries = builder->entries.data;
    stamped_entry *sorted = buffer_resize(&builder->sorted, builder->entries.size, error);
    size_t *ends = sorted ? buffer_resize(&builder->ends, (tiles + 1) * sizeof *ends, error) : NULL;
    if (!ends)
        return false;
    if (tiles == 1) {
        buffer unsorted = builder->sorted;
        builder->sorted = builder->entries;
        builder->entries = (buffer){unsorted.data, 0, unsorted.capacity};
        ends[0] = count;
        return true;
    }
    builder->entries.size = 0;
    memset(ends, 0, builder->ends.size);
    for (size_t i = 0; i < count; i++)
        ends[grid_tile_of(all->grid, entries[i].entry) / all->count + 1]++;
    for (size_t tile = 1; tile < tiles; tile++)
        ends[tile] += ends[tile - 1];
    for (size_t i = 0; i < count; i++)
        sorted[ends[grid_tile_of(all->grid, entries[i].entry) / all->count]++] = entries[i];
    return true;
}

static bool keep_frame(bucket_builder *builder, side side, built_tile *built, cofi_error *error)
{
    const buffer *frame = &builder->codec.frame;
    built->frames[side].start = builder->frames.size;
    built->frames[side].size = frame->size;
    return buffer_append(&builder->frames, frame->data, frame->size, error);
}

/* A stored tile that gains nothing keeps its frames. It is decoded only for the statistics. */
static bool copy_tile(bucket_builder *builder, const store *base, size_t number, cofi_error *error)
{
    tile stored;
    if (!tile_read(&builder->stored, base, USERS, number, NULL, &stored, error))
        return false;
    sums_add(&builder->sums, stored.ratings, stored.count);
    built_tile built = {number, stored.count};
    for (side side = USERS; side <= ITEMS; side++)
        if (!pack_read(base->tiles[side], number, &builder->codec.frame, error) ||
            !keep_frame(builder, side, &built, error))
            return false;
    return buffer_append(&builder->tiles, &built, sizeof built, error);
}

/* `stored` is NULL when there is no base. */
static bool encode_side(bucket_builder *builder, side side, const tile *stored, built_tile *built,
                        cofi_error *error)
{
    tile whole;
    if (!tile_matrix_view(&builder->matrix, side, &whole, error) ||
        (stored && !tile_splice(stored, &whole, &builder->spliced, &whole, error)))
        return false;
    if (side == USERS)
        sums_add(&builder->sums, whole.ratings, whole.count);
    built->ratings = whole.count;
    return tile_encode(&whole, &builder->planes, &builder->codec, error) &&
           keep_frame(builder, side, built, error);
}

static bool encode_tile(const build *build, size_t number, const stamped_entry *entries,
                        cofi_error *error)
{
    bucket_builder *builder = build->builder;
    const store *base = build->all->base;
    built_tile built = {number};
    tile decoded, *stored = base ? &decoded : NULL;
    return (!base ||
            (tile_read(&builder->stored, base, ITEMS, number, NULL, stored, error) &&
             tile_matrix_follow(&builder->matrix, entries, stored, build->all->input, error))) &&
           tile_matrix_complete(&builder->matrix, error) &&
           encode_side(builder, ITEMS, stored, &built, error) &&
           (!base || tile_read(&builder->stored, base, USERS, number, NULL, stored, error)) &&
           encode_side(builder, USERS, stored, &built, error) &&
           buffer_append(&builder->tiles, &built, sizeof built, error);
}

/* Drops the repeats among the entries. Then it encodes the tile, or keeps it for more to join. */
static bool settle_tile(const build *build, size_t number, stamped_entry *entries, size_t count,
                        bool is_last, cofi_error *error)
{
    bucket_builder *builder = build->builder;
    tile_matrix *matrix = &builder->matrix;
    const store *base = build->all->base;
    if (count == 0)
        return !is_last || !base || !store_ratings(base, number) ||
               copy_tile(builder, base, number, error);
    matrix->dropped.size = 0;
    return tile_matrix_merge(matrix, entries, count, build->all->input, error) &&
           (is_last ? encode_tile(build, number, entries, error)
                    : tile_matrix_list(matrix, entries, &builder->entries, error)) &&
           build->sink(build->context, matrix->dropped.data, matrix->dropped.size / sizeof(entry),
                       error);
}

static bool settle(const build *build, bool is_last, cofi_error *error)
{
    bucket_builder *builder = build->builder;
    const buckets *all = build->all;
    bool ok = sort_by_tile(builder, all, error);
    stamped_entry *sorted = builder->sorted.data;
    const size_t *end = builder->ends.data;
    for (size_t number = build->bucket, start = 0; ok && number < grid_tiles(all->grid);
         number += all->count, start = *end++)
        ok = settle_tile(build, number, sorted + start, *end - start, is_last, error);
    return ok;
}

bool bucket_build(bucket_builder *builder, const buckets *all, size_t bucket, repeat_sink *sink,
                  void *context, cofi_error *error)
{
    build build = {builder, all, bucket, sink, context};
    builder->entries.size = builder->tiles.size = builder->frames.size = 0;
    builder->sums = sums_of_nothing();
    spool_rewind(&builder->cursor, all->spool, bucket);
    do {
        size_t held = builder->entries.size / sizeof(stamped_entry);
        size_t more = larger(MOST_ENTRIES - smaller(held, MOST_ENTRIES), held / 8);
        size_t count = smaller(more, builder->cursor.left / entry_bytes(all->stamped));
        stamped_entry *room = buffer_extend(&builder->entries, count * sizeof *room, error);
        if (!room || !entries_read(&builder->cursor, room, count, all->stamped, error) ||
            !settle(&build, builder->cursor.left == 0, error))
            return false;
    } while (builder->cursor.left);
    return true;
}
