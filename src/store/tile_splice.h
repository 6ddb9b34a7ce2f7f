/* Adds a few ratings to a stored tile without sorting it again. */
#ifndef STORE_TILE_SPLICE_H
#define STORE_TILE_SPLICE_H

#include "store/tile_layout.h"

/* Lays in `room` the ratings of both tiles. Where both have a pair, `added` wins. */
bool tile_splice(const tile *stored, const tile *added, buffer *room, tile *both,
                 cofi_error *error);

/* The rating of a pair, or NULL. */
const float *tile_find(const tile *tile, uint16_t row, uint16_t column);

#endif
