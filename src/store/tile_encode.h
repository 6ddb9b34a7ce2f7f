#ifndef STORE_TILE_ENCODE_H
#define STORE_TILE_ENCODE_H

#include "base/codec.h"
#include "store/tile_matrix.h"

/* For each rating: its planes, and the frame. */
enum { TILE_ENCODE_ENTRY_BYTES = 2 * 6 };

/* Leaves the tile whose rows are of side `rows` in `codec->frame`. `planes` is scratch. */
bool tile_encode(const tile_matrix *matrix, side rows, buffer *planes, codec *codec,
                 cofi_error *error);

#endif
