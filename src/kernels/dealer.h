/*
 * Deals a tile out in mini-batches: the next four ratings of each of four users. A lane that
 * finishes its user's run takes the tile's next.
 *
 * Nothing branches on the length of a run. Slots past its end hold the ratings that follow it in
 * the tile, with a weight of zero.
 */
#ifndef KERNELS_DEALER_H
#define KERNELS_DEALER_H

#include "kernels/kernels.h"
#include "kernels/vector.h"

enum { LANES = 4, SLOTS = 4, PARTS = LANES / QUADS };
enum { RATINGS_AHEAD = 256 }; /* how far to prefetch the tile */

/* Of a row's terms in its block, in bytes. Its factors lie at a multiple of that. */
typedef uint32_t row_offset;

typedef union {
    vec parts[PARTS];
    quad lanes[LANES];
    float of[LANES][SLOTS];
} per_slot;

typedef struct {
    per_slot rating, weight;
    row_offset items[LANES][SLOTS], users[LANES];
    uint32_t count; /* of its ratings; 0 past the end of the tile */
} mini_batch;

typedef struct {
    tile tile;
    uint32_t next_run, dealt;
    iquad user, at, left; /* where each lane is, and how many ratings its run has from there */
} dealer;

KERNEL_INLINE iquad running_sums(iquad v)
{
    v += QUAD_SHUFFLE((iquad){0}, v, 0, 4, 5, 6);
    return v + QUAD_SHUFFLE((iquad){0}, v, 0, 1, 4, 5);
}

KERNEL_INLINE void advance(dealer *dealer)
{
    const tile *tile = &dealer->tile;
    uint32_t run = dealer->next_run;
    iquad done = dealer->left <= SLOTS, taken = running_sums(-done), turn = taken + done;
    iquad starts = *(const iquad *)(tile->starts + run);
    iquad lengths = *(const iquad *)(tile->starts + run + 1) - starts;
    dealer->user = (done & permute(widen(tile->rows + run), turn)) | (~done & dealer->user);
    dealer->at = (done & permute(starts, turn)) | (~done & (dealer->at + SLOTS));
    dealer->left = (done & permute(lengths, turn)) | (~done & (dealer->left - SLOTS));
    run += (uint32_t)taken[LANES - 1];
    dealer->next_run = run < tile->runs ? run : tile->runs;
}

KERNEL_INLINE void deal(dealer *dealer, mini_batch *batch)
{
    const tile *tile = &dealer->tile;
    const int32_t row_bytes = sizeof(row_terms);
    advance(dealer);
    *(iquad *)batch->users = dealer->user * row_bytes;
    unrolled_for (int lane = 0; lane < LANES; lane++) {
        uint32_t at = (uint32_t)dealer->at[lane];
        iquad is_real = (iquad){0, 1, 2, 3} < dealer->left[lane];
        *(iquad *)batch->items[lane] = widen(tile->columns + at) * row_bytes;
        batch->rating.lanes[lane] = *(const quad *)(tile->ratings + at);
        batch->weight.lanes[lane] = (quad)(is_real & (iquad)(quad){1, 1, 1, 1});
    }
    iquad is_full = dealer->left > SLOTS;
    batch->count = (uint32_t)running_sums((is_full & SLOTS) | (~is_full & dealer->left))[LANES - 1];
    dealer->dealt += batch->count;
    __builtin_prefetch(tile->ratings + dealer->dealt + RATINGS_AHEAD);
    __builtin_prefetch(tile->columns + dealer->dealt + RATINGS_AHEAD);
}

#endif
