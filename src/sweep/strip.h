/*
 * What one block of rows meets: the blocks of the other side, and the tile that it shares with
 * each. A strip holds a group of those at a time, which is all of them where they fit.
 */
#ifndef SWEEP_STRIP_H
#define SWEEP_STRIP_H

#include "store/tile_cache.h"
#include "sweep/row_subset.h"

/* The ratings of a block of rows: from a store, or as a tile for each block of the other side. */
typedef struct {
    side side;
    uint32_t block;
    const tile *given; /* or NULL */
} strip_source;

typedef struct {
    int threads;
    size_t capacity;     /* of the pager, which also holds the block of rows */
    size_t room;         /* for a group's tiles, at least strip_least_room */
    size_t cache[SIDES]; /* for keeping the tiles whose rows are that side */
} strip_limits;

typedef struct {
    const factors *factors;
    strip_limits limits;
    tile_cache *caches[SIDES];
    char *room;
    size_t *offsets; /* of each tile in the room */

    /* Optional, for a strip that keeps no tiles: these stand in for the other side's blocks. */
    const row_subset *subsets;

    /* The group that is held. The arrays have a place for every block. */
    strip_source source;
    plane plane;
    uint32_t first, end;
    factor_block *blocks;
    tile *tiles;
} strip;

/* The room for one tile, and for all the tiles of any strip whose rows are of this side. */
size_t strip_least_room(const store *store);
size_t strip_whole_room(const store *store, side rows);

/* What each thread needs. */
size_t strip_thread_memory(const store *store);

strip *strip_open(const factors *factors, strip_limits limits, cofi_error *error);
void strip_close(strip *strip);

/* How many blocks of the other side the pager can hold beside a block of these rows. */
size_t strip_max_blocks(const strip *strip, side rows);

/* Starts the disk on the tiles of a block of rows. Not while a strip is being held. */
void strip_prefetch_tiles(const strip *strip, side rows, uint32_t block);

/* Holds as many blocks of `plane` as fit from `first` on, in place of those that it held. */
bool strip_hold(strip *strip, strip_source source, plane plane, uint32_t first, cofi_error *error);
void strip_release(strip *strip);

static inline uint32_t strip_length(const strip *strip, strip_source source)
{
    return strip->factors->shape.store->grid.blocks[other_side(source.side)];
}

#endif
