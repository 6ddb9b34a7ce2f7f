/* Reads and decodes tiles. A reader serves one thread; all zeros is a fresh one. */
#ifndef STORE_TILE_READ_H
#define STORE_TILE_READ_H

#include "base/codec.h"
#include "kernels/kernels.h"
#include "store/store.h"

typedef struct {
    codec codec;
    buffer plain, decoded;
} tile_reader;

void tile_reader_free(tile_reader *reader);

/* The most that a reader holds for this store. */
size_t tile_reader_memory(const store *store);

/* The room that a decoded tile needs, at most: a multiple of 64. */
size_t tile_room(const store *store, side rows, size_t number);
size_t tile_most_room(const store *store); /* of any tile */

/*
 * Decodes a tile into `room`. When that is NULL, or the tile is empty, the tile lasts until the
 * reader's next one. Every index in the result is in range, whatever the file holds.
 */
bool tile_read(tile_reader *reader, const store *store, side rows, size_t number, void *room,
               tile *decoded, cofi_error *error);

/* Starts the disk on a tile that will be read soon. */
void tile_expect(const store *store, side rows, size_t number);

#endif
