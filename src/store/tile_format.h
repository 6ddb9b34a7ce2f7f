/*
 * A tile before compression, shared by the encoder and the decoder:
 *
 *     tile_head, then `codes` floats
 *     rows     2 planes of `runs` bytes     each less the one before
 *     lengths  2 planes of `runs` bytes
 *     columns  2 planes of `count` bytes    each less the one before, modulo 2^16
 *     ratings  1 plane of codes, or 4 planes of the floats' bytes when `codes` is 0
 *
 * Planes go from the low byte to the high one. The pack's index holds `count`.
 */
#ifndef STORE_TILE_FORMAT_H
#define STORE_TILE_FORMAT_H

#include <stddef.h>
#include <stdint.h>

enum { MOST_CODES = 256 };

typedef struct {
    uint32_t runs, codes;
} tile_head;

static inline size_t tile_plain_bytes(tile_head head, size_t count)
{
    return sizeof head + head.codes * sizeof(float) + 4 * (size_t)head.runs +
           (head.codes ? 3 : 6) * count;
}

#endif
