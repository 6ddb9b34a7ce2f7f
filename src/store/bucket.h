/* Turns one bucket of the external sort, which holds whole tiles, into compressed frames. */
#ifndef STORE_BUCKET_H
#define STORE_BUCKET_H

#include "store/entry_spool.h"
#include "store/rating_sums.h"
#include "store/tile_encode.h"
#include "store/tile_matrix.h"
#include "store/tile_read.h"

/* Bucket b of n holds tiles b, b + n, b + 2n and so on, which spreads a busy row over many. */
typedef struct {
    const spool *spool;
    size_t count;
    grid grid;
    bool stamped;
    const cofi_input *input; /* for its rule on duplicates */
    const store *base;       /* optional: tiles on the same grid, which the entries join */
} buckets;

typedef struct {
    size_t tile;
    uint32_t ratings;
    struct {
        size_t start, size;
    } frames[SIDES];
} built_tile;

/* One thread's workspace and results. All zeros is a fresh one. */
typedef struct {
    spool_cursor cursor;
    buffer entries, sorted, ends, planes;
    tile_matrix matrix;
    codec codec;
    tile_reader stored;
    buffer spliced;

    buffer tiles, frames; /* built_tile, and their bytes */
    rating_sums sums;
} bucket_builder;

/* `base` may be NULL. */
size_t bucket_builder_memory(const store *base);
void bucket_builder_free(bucket_builder *builder);

/* Gets the entries that were merged into another. Several threads may call it at once. */
typedef bool repeat_sink(void *context, const entry *entries, size_t count, cofi_error *error);

bool bucket_build(bucket_builder *builder, const buckets *all, size_t bucket, repeat_sink *sink,
                  void *context, cofi_error *error);

#endif
