/*
 * Streams the tiles of one orientation to threads, and keeps decoded as many as fit. An epoch reads
 * every tile once, so the first to come are kept for good: evicting would gain nothing.
 */
#ifndef STORE_TILE_CACHE_H
#define STORE_TILE_CACHE_H

#include "store/tile_read.h"

typedef struct tile_cache tile_cache;

/* Each thread also needs tile_reader_memory. */
tile_cache *tile_cache_open(const store *store, side rows, int threads, size_t bytes,
                            cofi_error *error);
void tile_cache_close(tile_cache *cache);

/*
 * A tile that is not kept goes to `room`, or, if that is NULL, lasts until the thread's next call.
 * No two threads ask for one tile at once.
 */
bool tile_cache_get(tile_cache *cache, int thread, size_t number, void *room, tile *decoded,
                    cofi_error *error);

/* Starts reading a tile that will be needed soon, unless it is kept. Not while others get tiles. */
void tile_cache_expect(const tile_cache *cache, size_t number);

#endif
