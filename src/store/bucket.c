#include "store/bucket.h"

#include "base/arithmetic.h"

/* Room for a tile well above the average. Only repeated pairs make a bucket larger than this. */
enum { MOST_ENTRIES = TILE_RATINGS + TILE_RATINGS / 4 };

typedef struct {
    bucket_builder *builder;
    const buckets *all;
    repeat_sink *sink;
    void *context;
} build;

size_t bucket_builder_memory(void)
{
    /* Beside the matrix and the encoder: the entries, sorted and not, and both finished frames. */
    size_t each = 2 * sizeof(stamped_entry) + TILE_MATRIX_ENTRY_BYTES + TILE_ENCODE_ENTRY_BYTES;
    return sizeof(bucket_builder) + COMPRESSOR_BYTES + SPOOL_MOST_CHUNK + MOST_ENTRIES * each;
}

void bucket_builder_free(bucket_builder *builder)
{
    spool_cursor_free(&builder->cursor);
    tile_matrix_free(&builder->matrix);
    codec_free(&builder->codec);
    buffer *buffers[] = {&builder->entries, &builder->sorted, &builder->ends,
                         &builder->planes,  &builder->tiles,  &builder->frames};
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

static bool encode_tile(bucket_builder *builder, size_t tile, cofi_error *error)
{
    const cs_di *by_user = builder->matrix.by[USERS];
    const buffer *frame = &builder->codec.frame;
    built_tile built = {.tile = tile, .ratings = (uint32_t)by_user->p[by_user->n]};
    sums_add(&builder->sums, by_user->x, built.ratings);
    for (side side = USERS; side <= ITEMS; side++) {
        if (!tile_encode(&builder->matrix, side, &builder->planes, &builder->codec, error) ||
            !buffer_append(&builder->frames, frame->data, frame->size, error))
            return false;
        built.size[side] = (uint32_t)frame->size;
    }
    return buffer_append(&builder->tiles, &built, sizeof built, error);
}

/* Drops the repeats among `entries`. Then it encodes each tile, or keeps it for more to join. */
static bool settle(const build *build, bool is_last, cofi_error *error)
{
    bucket_builder *builder = build->builder;
    tile_matrix *matrix = &builder->matrix;
    if (!sort_by_tile(builder, build->all, error))
        return false;
    const size_t *ends = builder->ends.data;
    for (size_t i = 0, start = 0; i < tiles_per_bucket(build->all); start = ends[i++]) {
        if (start == ends[i])
            continue;
        stamped_entry *first = (stamped_entry *)builder->sorted.data + start;
        matrix->dropped.size = 0;
        if (!tile_matrix_merge(matrix, first, ends[i] - start, build->all->input, error) ||
            !build->sink(build->context, matrix->dropped.data, matrix->dropped.size / sizeof(entry),
                         error) ||
            !(is_last
                  ? tile_matrix_complete(matrix, error) &&
                        encode_tile(builder, grid_tile_of(build->all->grid, first->entry), error)
                  : tile_matrix_list(matrix, first, &builder->entries, error)))
            return false;
    }
    return true;
}

bool bucket_build(bucket_builder *builder, const buckets *all, size_t bucket, repeat_sink *sink,
                  void *context, cofi_error *error)
{
    build build = {builder, all, sink, context};
    builder->entries.size = builder->tiles.size = builder->frames.size = 0;
    builder->sums = sums_of_nothing();
    for (spool_rewind(&builder->cursor, all->spool, bucket); builder->cursor.left;) {
        size_t held = builder->entries.size / sizeof(stamped_entry);
        size_t more = larger(MOST_ENTRIES - smaller(held, MOST_ENTRIES), held / 8);
        size_t count = smaller(more, builder->cursor.left / entry_bytes(all->stamped));
        stamped_entry *room = buffer_extend(&builder->entries, count * sizeof *room, error);
        if (!room || !entries_read(&builder->cursor, room, count, all->stamped, error) ||
            !settle(&build, builder->cursor.left == 0, error))
            return false;
    }
    return true;
}
