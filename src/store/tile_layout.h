/* Where the arrays of a decoded tile lie in memory. */
#ifndef STORE_TILE_LAYOUT_H
#define STORE_TILE_LAYOUT_H

#include "base/arithmetic.h"
#include "base/memory.h"
#include "kernels/pass.h"

static inline size_t tile_bytes(size_t runs, size_t count)
{
    return round_up((runs + count + 2 * (size_t)TILE_PADDING) * (sizeof(uint16_t) + sizeof(float)),
                    64);
}

static inline tile tile_at(void *room, size_t runs, size_t count)
{
    tile laid = {(uint32_t)runs, (uint32_t)count, .ratings = room};
    laid.starts = (uint32_t *)(laid.ratings + count + TILE_PADDING);
    laid.columns = (uint16_t *)(laid.starts + runs + TILE_PADDING);
    laid.rows = laid.columns + count + TILE_PADDING;
    return laid;
}

static inline bool tile_reserve(buffer *room, size_t runs, size_t count, tile *laid,
                                cofi_error *error)
{
    if (!buffer_resize(room, tile_bytes(runs, count), error))
        return false;
    *laid = tile_at(room->data, runs, count);
    return true;
}

#endif
