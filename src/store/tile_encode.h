#ifndef STORE_TILE_ENCODE_H
#define STORE_TILE_ENCODE_H

#include "base/codec.h"
#include "kernels/pass.h"

/* For each rating: its planes, and the frame. */
enum { TILE_ENCODE_ENTRY_BYTES = 2 * 6 };

/* Leaves the tile in `codec->frame`. `planes` is scratch. */
bool tile_encode(const tile *tile, buffer *planes, codec *codec, cofi_error *error);

#endif
