#include "train/cpu/negatives.h"

#include "base/random.h"

static size_t room_for(size_t ratings)
{
    return (ratings + TILE_PADDING) * (sizeof(float) + sizeof(uint16_t)) +
           BLOCK_ROWS * sizeof(uint16_t);
}

size_t negatives_memory(const store *store)
{
    return room_for(store->most_ratings);
}

bool draw_negatives(tile *tile, uint32_t items, liking liking, uint64_t key, buffer *room,
                    cofi_error *error)
{
    size_t slots = tile->count + TILE_PADDING;
    float *weights = buffer_resize(room, room_for(tile->count), error);
    if (!weights)
        return false;
    uint16_t *negatives = (uint16_t *)(weights + slots),
             *owner = negatives + slots; /* the last run, from 1 */
    likings_of(liking, tile->ratings, slots, weights);
    memset(negatives + tile->count, 0, (TILE_PADDING + items) * sizeof *negatives);
    for (uint32_t run = 1; run <= tile->runs; run++) {
        for (size_t at = tile->starts[run - 1]; at < tile->starts[run]; at++)
            owner[tile->columns[at]] = (uint16_t)run;
        /* Three tries. A rating that finds none has no weight, so a user may have every item. */
        for (size_t at = tile->starts[run - 1]; at < tile->starts[run]; at++) {
            uint64_t bits = random_at(key, at);
            uint32_t item;
            int tries = 0;
            do
                item = (uint32_t)((bits >> 21 * tries++ & 0x1FFFFF) * items >> 21);
            while (owner[item] == run && tries < 3);
            negatives[at] = (uint16_t)item;
            if (owner[item] == run)
                weights[at] = 0;
        }
    }
    tile->negatives = negatives;
    tile->ratings = weights;
    return true;
}
