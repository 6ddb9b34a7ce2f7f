#include "store/holdout.h"

#include "base/random.h"

holdout holdout_for(double fraction, int fold, int64_t seed)
{
    uint64_t span = (uint64_t)(fraction * 0x1p64);
    return (holdout){random_mix(~(uint64_t)seed), span * (uint64_t)fold, span};
}

void holdout_filter(holdout holdout, side rows, const place first[SIDES], tile *tile)
{
    uint32_t runs = 0, count = 0;
    for (uint32_t run = 0, at = 0; run < tile->runs; run++) {
        uint64_t row = (uint64_t)(first[rows] + tile->rows[run]) << 32 * rows;
        uint32_t start = count;
        for (; at < tile->starts[run + 1]; at++) {
            uint64_t pair = row | (uint64_t)(first[other_side(rows)] + tile->columns[at])
                                      << 32 * other_side(rows);
            tile->columns[count] = tile->columns[at];
            tile->ratings[count] = tile->ratings[at];
            count +=
                (random_at(holdout.key, pair) - holdout.from < holdout.span) == holdout.is_inverted;
        }
        tile->rows[runs] = tile->rows[run];
        tile->starts[runs] = start;
        runs += count > start;
    }
    for (uint32_t i = 0; i < TILE_PADDING; i++)
        tile->starts[runs + i] = count;
    tile->runs = runs;
    tile->count = count;
}
