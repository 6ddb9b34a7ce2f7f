/*
 * Walks a tile in mini-batches: the next four ratings of each of four users.
 *
 * All sixteen residuals are measured first, and then the changes are applied in turn. That breaks
 * the chain of latencies which limits one rating at a time, and lets one vector do the scalar
 * arithmetic of sixteen. Where vectors are narrower, a mini-batch is measured in parts.
 *
 * Nothing branches on the length of a user's run. Slots past its end hold the ratings that follow
 * it in the tile, with a weight of zero.
 */
#ifndef KERNELS_MINI_BATCH_H
#define KERNELS_MINI_BATCH_H

#include "kernels/kernels.h"
#include "kernels/vector.h"

enum { LANES = 4, SLOTS = 4, PARTS = LANES / QUADS };
enum { RUNS_AHEAD = 8, RATINGS_AHEAD = 128 }; /* how far to prefetch */

typedef struct {
    tile tile;
    size_t vectors;  /* in a row; a constant in each specialisation */
    bool is_bounded; /* whether factors stay at `least` or above; likewise */
    float least;
} walk;

/* Where each lane is in the tile, and how many ratings its run has left from there. */
typedef struct {
    uint32_t user[LANES], at[LANES], left[LANES];
} mini_batch;

KERNEL_INLINE vec *row_at(const walk *walk, factor_block block, size_t row)
{
    return (vec *)block.rows + row * walk->vectors;
}

KERNEL_INLINE const uint16_t *items_of(const walk *walk, const mini_batch *batch, int lane)
{
    return walk->tile.columns + batch->at[lane];
}

/* A lane that finishes its run takes the tile's next. Returns whether any has ratings left. */
KERNEL_INLINE bool advance(const tile *tile, const mini_batch *last, uint32_t *next_run,
                           mini_batch *next)
{
    uint32_t run = *next_run, any = 0;
    unrolled_for (int lane = 0; lane < LANES; lane++) {
        /* All ones when finished. Compilers turn `?:` into a branch, which would often miss. */
        uint32_t finished = -(uint32_t)(last->left[lane] <= SLOTS), start = tile->starts[run];
        next->user[lane] = (tile->rows[run] & finished) | (last->user[lane] & ~finished);
        next->at[lane] = (start & finished) | ((last->at[lane] + SLOTS) & ~finished);
        next->left[lane] =
            ((tile->starts[run + 1] - start) & finished) | ((last->left[lane] - SLOTS) & ~finished);
        any |= next->left[lane];
        run -= finished;
    }
    *next_run = run < tile->runs ? run : tile->runs;
    return any;
}

KERNEL_INLINE void prefetch_row(const walk *walk, factor_block block, size_t row)
{
    unrolled_for (size_t v = 0; v < walk->vectors; v += ROW_FLOATS / WIDTH)
        __builtin_prefetch(row_at(walk, block, row) + v, 1);
}

KERNEL_INLINE void prefetch_users(const walk *walk, factor_block users, uint32_t next_run)
{
    const tile *tile = &walk->tile;
    unrolled_for (uint32_t i = 0; i < LANES - 1; i++)
        prefetch_row(walk, users, tile->rows[next_run + RUNS_AHEAD + i]);
    __builtin_prefetch(users.terms + tile->rows[next_run + RUNS_AHEAD], 1);
    __builtin_prefetch(tile->ratings + tile->starts[next_run] + RATINGS_AHEAD);
    __builtin_prefetch(tile->columns + tile->starts[next_run] + RATINGS_AHEAD);
}

KERNEL_INLINE void prefetch_items(const walk *walk, factor_block items, const mini_batch *batch,
                                  int lane)
{
    unrolled_for (int slot = 0; slot < SLOTS; slot++)
        prefetch_row(walk, items, items_of(walk, batch, lane)[slot]);
}

/* For each slot of one part: the dot product of its user's row and its item's. */
KERNEL_INLINE vec dots_of(const walk *walk, const mini_batch *batch, int part, factor_block users,
                          factor_block items)
{
    vec of_lane[QUADS];
    unrolled_for (int q = 0; q < QUADS; q++) {
        int lane = part * QUADS + q;
        const vec *theta = row_at(walk, users, batch->user[lane]), *x[SLOTS];
        vec dots[SLOTS];
        unrolled_for (int slot = 0; slot < SLOTS; slot++) {
            x[slot] = row_at(walk, items, items_of(walk, batch, lane)[slot]);
            dots[slot] = theta[0] * x[slot][0];
        }
        unrolled_for (size_t v = 1; v < walk->vectors; v++)
            unrolled_for (int slot = 0; slot < SLOTS; slot++)
                dots[slot] += theta[v] * x[slot][v];
        of_lane[q] = transposed_sums(dots);
    }
    return fold_quads(of_lane);
}

/* For each slot of one part: the terms of its user's row, or of its item's. */
typedef struct {
    vec bias, pace, share;
} slot_terms;

KERNEL_INLINE slot_terms user_terms(const mini_batch *batch, int part, factor_block users)
{
    const void *from[QUADS];
    unrolled_for (int q = 0; q < QUADS; q++)
        from[q] = users.terms + batch->user[part * QUADS + q];
    vec terms = join_quads(from);
    return (slot_terms){IN_QUADS(terms, terms, 0, 0, 0, 0), IN_QUADS(terms, terms, 1, 1, 1, 1),
                        IN_QUADS(terms, terms, 2, 2, 2, 2)};
}

KERNEL_INLINE slot_terms item_terms(const walk *walk, const mini_batch *batch, int part,
                                    factor_block items)
{
    vec terms[SLOTS];
    unrolled_for (int slot = 0; slot < SLOTS; slot++) {
        const void *from[QUADS];
        unrolled_for (int q = 0; q < QUADS; q++)
            from[q] = items.terms + items_of(walk, batch, part * QUADS + q)[slot];
        terms[slot] = join_quads(from);
    }
    transpose_quads(terms);
    return (slot_terms){terms[0], terms[1], terms[2]};
}

typedef struct {
    slot_terms user, item;
    vec weight; /* 1, or 0 past the end of a run */
    vec rating, prediction;
    vec residual; /* times the weight */
} measurement;

KERNEL_INLINE measurement measure(const walk *walk, const mini_batch *batch, int part,
                                  block_pair blocks, float mean)
{
    vec dots = dots_of(walk, batch, part, blocks.users, blocks.items);
    quad left[QUADS];
    const void *rating_at[QUADS], *left_at[QUADS];
    unrolled_for (int q = 0; q < QUADS; q++) {
        rating_at[q] = walk->tile.ratings + batch->at[part * QUADS + q];
        left[q] = (quad){0} + (float)(int32_t)batch->left[part * QUADS + q];
        left_at[q] = &left[q];
    }
    measurement m = {user_terms(batch, part, blocks.users),
                     item_terms(walk, batch, part, blocks.items)};
    m.weight = (vec)((QUADS_OF(0, 1, 2, 3) < join_quads(left_at)) & (ivec)QUADS_OF(1, 1, 1, 1));
    m.rating = join_quads(rating_at);
    m.prediction = mean + m.user.bias + m.item.bias + dots;
    m.residual = m.weight * (m.rating - mean - m.user.bias - m.item.bias - dots);
    return m;
}

typedef union {
    vec parts[PARTS];
    float of[LANES][SLOTS];
} per_slot;

/*
 * row = keep * row + pull * the other side's row, and bias += nudge. A user's four slots share one
 * keep and one nudge.
 */
typedef struct {
    per_slot keep, pull, nudge;
} row_changes;

typedef struct {
    row_changes users, items;
} changes;

/* The terms are stored whole, because a load that spans a narrower store has to wait for it. */
KERNEL_INLINE void nudge_bias(row_terms *terms, float nudge)
{
    *(quad *)terms += (quad){nudge};
}

KERNEL_INLINE vec bounded(const walk *walk, vec factors)
{
    return walk->is_bounded ? at_least(factors, walk->least) : factors;
}

/* Changes the rows of one lane in `to`, with the other side's rows from `from`. */
KERNEL_INLINE void apply(const walk *walk, const mini_batch *batch, int lane,
                         const changes *changes, block_pair from, block_pair to)
{
    size_t user = batch->user[lane], item[SLOTS];
    float user_keep = changes->users.keep.of[lane][0], user_pull[SLOTS], keep[SLOTS], pull[SLOTS];
    unrolled_for (int slot = 0; slot < SLOTS; slot++) {
        item[slot] = items_of(walk, batch, lane)[slot];
        user_pull[slot] = changes->users.pull.of[lane][slot];
        keep[slot] = changes->items.keep.of[lane][slot];
        pull[slot] = changes->items.pull.of[lane][slot];
    }
    unrolled_for (size_t v = 0; v < walk->vectors; v++) {
        vec theta = row_at(walk, from.users, user)[v], old[SLOTS];
        vec moved = row_at(walk, to.users, user)[v] * user_keep;
        unrolled_for (int slot = 0; slot < SLOTS; slot++) {
            moved += row_at(walk, from.items, item[slot])[v] * user_pull[slot];
            old[slot] = row_at(walk, to.items, item[slot])[v];
        }
        row_at(walk, to.users, user)[v] = bounded(walk, moved);
        /* Backwards, so that a slot of no weight cannot undo a real one with the same item. */
        unrolled_for (int slot = SLOTS - 1; slot >= 0; slot--)
            row_at(walk, to.items, item[slot])[v] =
                bounded(walk, old[slot] * keep[slot] + theta * pull[slot]);
    }
    unrolled_for (int slot = 0; slot < SLOTS; slot++)
        nudge_bias(to.items.terms + item[slot], changes->items.nudge.of[lane][slot]);
    nudge_bias(to.users.terms + user, changes->users.nudge.of[lane][0]);
}

#endif
