#include "store/bucket.h"

#include "base/arithmetic.h"

#include <math.h>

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
    size_t entry_bytes = 2 * sizeof(entry) + TILE_MATRIX_ENTRY_BYTES + TILE_ENCODE_ENTRY_BYTES;
    return sizeof(bucket_builder) + COMPRESSOR_BYTES + SPOOL_MOST_CHUNK +
           MOST_ENTRIES * entry_bytes;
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
    size_t count = builder->entries.size / sizeof(entry), tiles = tiles_per_bucket(all);
    const entry *entries = builder->entries.data;
    entry *sorted = buffer_resize(&builder->sorted, builder->entries.size, error);
    size_t *ends = sorted ? buffer_resize(&builder->ends, (tiles + 1) * sizeof *ends, error) : NULL;
    if (!ends)
        return false;
    builder->entries.size = 0;
    if (tiles == 1) {
        memcpy(sorted, entries, count * sizeof *sorted);
        ends[0] = count;
        return true;
    }
    memset(ends, 0, builder->ends.size);
    for (size_t i = 0; i < count; i++)
        ends[grid_tile_of(all->grid, entries[i]) / all->count + 1]++;
    for (size_t tile = 1; tile < tiles; tile++)
        ends[tile] += ends[tile - 1];
    for (size_t i = 0; i < count; i++)
        sorted[ends[grid_tile_of(all->grid, entries[i]) / all->count]++] = entries[i];
    return true;
}

static void add_sums(rating_sums *total, const double *ratings, size_t count)
{
    rating_sums sums = *total;
    for (size_t i = 0; i < count; i++) {
        sums.sum += ratings[i];
        sums.squares += ratings[i] * ratings[i];
        sums.min = ratings[i] < sums.min ? ratings[i] : sums.min;
        sums.max = ratings[i] > sums.max ? ratings[i] : sums.max;
    }
    *total = sums;
}

static bool encode_tile(bucket_builder *builder, size_t tile, cofi_error *error)
{
    const cs_di *by_user = builder->matrix.by[USERS];
    const buffer *frame = &builder->codec.frame;
    built_tile built = {.tile = tile, .ratings = (uint32_t)by_user->p[by_user->n]};
    add_sums(&builder->sums, by_user->x, built.ratings);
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
        const entry *first = (const entry *)builder->sorted.data + start;
        matrix->dropped.size = 0;
        if (!tile_matrix_build(matrix, first, ends[i] - start, error) ||
            !build->sink(build->context, matrix->dropped.data, matrix->dropped.size / sizeof(entry),
                         error) ||
            !(is_last ? encode_tile(builder, grid_tile_of(build->all->grid, *first), error)
                      : tile_matrix_list(matrix, *first, &builder->entries, error)))
            return false;
    }
    return true;
}

bool bucket_build(bucket_builder *builder, const buckets *all, size_t bucket, repeat_sink *sink,
                  void *context, cofi_error *error)
{
    build build = {builder, all, sink, context};
    builder->entries.size = builder->tiles.size = builder->frames.size = 0;
    builder->sums = (rating_sums){.min = INFINITY, .max = -INFINITY};
    for (spool_rewind(&builder->cursor, all->spool, bucket); builder->cursor.left;) {
        size_t held = builder->entries.size / sizeof(entry);
        size_t more = larger(MOST_ENTRIES - smaller(held, MOST_ENTRIES), held / 8);
        size_t size = smaller(more * sizeof(entry), builder->cursor.left);
        void *room = buffer_extend(&builder->entries, size, error);
        if (!room || !spool_read(&builder->cursor, room, size, error) ||
            !settle(&build, builder->cursor.left == 0, error))
            return false;
    }
    return true;
}
