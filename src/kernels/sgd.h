/*
 * Mini-batch gradient descent over one tile.
 *
 * A mini-batch is the next four ratings of each of four users. All sixteen residuals are measured
 * first, and then the updates are applied in turn. That breaks the chain of latencies which limits
 * one-at-a-time descent, and lets one vector do the scalar arithmetic of sixteen ratings.
 *
 * Nothing branches on the length of a user's run. Slots past its end hold the ratings that follow
 * it in the tile, with a weight of zero.
 */
#ifndef KERNELS_SGD_H
#define KERNELS_SGD_H

#include "kernels/denormals.h"
#include "kernels/kernels.h"
#include "kernels/vector.h"

enum { LANES = 4, SLOTS = 4 };

/* How far to prefetch. Short item rows arrive as soon without it. */
enum { RUNS_AHEAD = 8, RATINGS_AHEAD = 128, LONG_ROW_FLOATS = 64 };

typedef struct {
    tile tile;
    factor_block users, items;
    sgd_step step;
    size_t vectors; /* in a row; a constant in each specialisation */
} descent;

/* Where each lane is in the tile. */
typedef struct {
    uint32_t user[LANES], at[LANES], left[LANES];
} mini_batch;

typedef union {
    vec vectors[LANES / QUADS];
    float of[LANES][SLOTS];
} per_slot;

/* row = keep * row + pull * other row, and bias += nudge. */
typedef struct {
    per_slot keep, pull, nudge;
} changes;

KERNEL_INLINE vec *row_at(const descent *d, factor_block block, size_t row)
{
    return (vec *)block.rows + row * d->vectors;
}

KERNEL_INLINE void prefetch_row(const descent *d, factor_block block, size_t row)
{
    UNROLLED
    for (size_t v = 0; v < d->vectors; v += ROW_FLOATS / WIDTH)
        __builtin_prefetch(row_at(d, block, row) + v, 1);
}

KERNEL_INLINE void prefetch_items(const descent *d, const mini_batch *batch, int lane)
{
    UNROLLED
    for (int slot = 0; slot < SLOTS; slot++)
        prefetch_row(d, d->items, (d->tile.columns + batch->at[lane])[slot]);
}

/* A lane that finishes its run takes the tile's next. Returns whether any has ratings left. */
KERNEL_INLINE bool advance(const descent *d, const mini_batch *last, uint32_t *next_run,
                           mini_batch *next)
{
    const tile *tile = &d->tile;
    uint32_t run = *next_run, any = 0;
    UNROLLED
    for (int lane = 0; lane < LANES; lane++) {
        /* All ones when finished. Compilers turn `?:` into a branch, which would often miss. */
        uint32_t finished = -(uint32_t)(last->left[lane] <= SLOTS), start = tile->starts[run];
        next->user[lane] = (tile->rows[run] & finished) | (last->user[lane] & ~finished);
        next->at[lane] = (start & finished) | ((last->at[lane] + SLOTS) & ~finished);
        next->left[lane] =
            ((tile->starts[run + 1] - start) & finished) | ((last->left[lane] - SLOTS) & ~finished);
        any |= next->left[lane];
        run -= finished;
    }
    *next_run = run = run < tile->runs ? run : tile->runs;

    UNROLLED
    for (uint32_t i = 0; i < LANES - 1; i++)
        prefetch_row(d, d->users, tile->rows[run + RUNS_AHEAD + i]);
    __builtin_prefetch(d->users.terms + tile->rows[run + RUNS_AHEAD], 1);
    __builtin_prefetch(tile->ratings + tile->starts[run] + RATINGS_AHEAD);
    __builtin_prefetch(tile->columns + tile->starts[run] + RATINGS_AHEAD);
    return any;
}

/* The dot products of one lane, still to be summed across quads. */
KERNEL_INLINE vec lane_dots(const descent *d, const mini_batch *batch, int lane)
{
    const uint16_t *items = d->tile.columns + batch->at[lane];
    const vec *theta = row_at(d, d->users, batch->user[lane]), *x[SLOTS];
    vec dots[SLOTS];
    UNROLLED
    for (int slot = 0; slot < SLOTS; slot++) {
        x[slot] = row_at(d, d->items, items[slot]);
        dots[slot] = theta[0] * x[slot][0];
    }
    UNROLLED
    for (size_t v = 1; v < d->vectors; v++)
        UNROLLED
    for (int slot = 0; slot < SLOTS; slot++)
        dots[slot] += theta[v] * x[slot][v];
    return transposed_sums(dots);
}

/* The terms of the row in each slot. `count` is how many of the batch's ratings its step is for. */
typedef struct {
    vec bias, pace, share, count;
} slot_terms;

/* Shrinking divides by 1 + step * penalty, because subtracting blows up on rare rows. */
KERNEL_INLINE void plan(const sgd_step *step, slot_terms row, vec residual, vec residual_sum,
                        changes *changes, int part)
{
    vec rate = row.pace * step->rate, bias_rate = row.pace * step->bias_rate;
    vec penalty = row.count * (step->lambda * row.share + step->lambda_per_rating);
    vec bias_penalty = row.count * row.share * step->lambda_bias;
    vec keep = 1 / (1 + rate * penalty);
    changes->keep.vectors[part] = keep;
    changes->pull.vectors[part] = rate * keep * residual;
    changes->nudge.vectors[part] =
        bias_rate / (1 + bias_rate * bias_penalty) * (residual_sum - bias_penalty * row.bias);
}

/* Plans the changes for as many lanes as a vector holds, and returns their squared residuals. */
KERNEL_INLINE vec measure(const descent *d, const mini_batch *batch, int part, changes *of_users,
                          changes *of_items)
{
    vec dots[QUADS], item[SLOTS];
    quad left[QUADS];
    const void *user_at[QUADS], *item_at[SLOTS][QUADS], *rating_at[QUADS], *left_at[QUADS];
    UNROLLED
    for (int q = 0; q < QUADS; q++) {
        int lane = part * QUADS + q;
        dots[q] = lane_dots(d, batch, lane);
        user_at[q] = d->users.terms + batch->user[lane];
        rating_at[q] = d->tile.ratings + batch->at[lane];
        left[q] = (quad){0} + (float)(int32_t)batch->left[lane];
        left_at[q] = &left[q];
        UNROLLED
        for (int slot = 0; slot < SLOTS; slot++)
            item_at[slot][q] = d->items.terms + (d->tile.columns + batch->at[lane])[slot];
    }
    UNROLLED
    for (int slot = 0; slot < SLOTS; slot++)
        item[slot] = join_quads(item_at[slot]);
    transpose_quads(item);
    vec user = join_quads(user_at);
    vec weight = (vec)((QUADS_OF(0, 1, 2, 3) < join_quads(left_at)) & (ivec)QUADS_OF(1, 1, 1, 1));
    slot_terms items = {item[0], item[1], item[2], weight};
    slot_terms users = {IN_QUADS(user, user, 0, 0, 0, 0), IN_QUADS(user, user, 1, 1, 1, 1),
                        IN_QUADS(user, user, 2, 2, 2, 2), sum_in_quads(weight)};

    vec residual = weight * (join_quads(rating_at) - d->step.mean - users.bias - items.bias -
                             fold_quads(dots));
    plan(&d->step, items, residual, residual, of_items, part);
    plan(&d->step, users, residual, sum_in_quads(residual), of_users, part);
    residual *= d->step.unit;
    return residual * residual;
}

/* The terms are stored whole, because a load that spans a narrower store has to wait for it. */
KERNEL_INLINE void nudge_bias(row_terms *terms, float nudge)
{
    *(quad *)terms += (quad){nudge};
}

KERNEL_INLINE void apply(const descent *d, const mini_batch *batch, int lane,
                         const changes *of_users, const changes *of_items)
{
    const uint16_t *items = d->tile.columns + batch->at[lane];
    vec *theta = row_at(d, d->users, batch->user[lane]), *x[SLOTS];
    float user_keep = of_users->keep.of[lane][0], user_pull[SLOTS], keep[SLOTS], pull[SLOTS];
    row_terms *terms[SLOTS];
    UNROLLED
    for (int slot = 0; slot < SLOTS; slot++) {
        x[slot] = row_at(d, d->items, items[slot]);
        terms[slot] = d->items.terms + items[slot];
        user_pull[slot] = of_users->pull.of[lane][slot];
        keep[slot] = of_items->keep.of[lane][slot];
        pull[slot] = of_items->pull.of[lane][slot];
    }
    UNROLLED
    for (size_t v = 0; v < d->vectors; v++) {
        vec user = theta[v], moved = user * user_keep, item[SLOTS];
        UNROLLED
        for (int slot = 0; slot < SLOTS; slot++) {
            item[slot] = x[slot][v];
            moved += item[slot] * user_pull[slot];
        }
        theta[v] = moved;
        /* Backwards, so that a slot of no weight cannot undo a real one with the same item. */
        UNROLLED
        for (int slot = SLOTS - 1; slot >= 0; slot--)
            x[slot][v] = item[slot] * keep[slot] + user * pull[slot];
    }
    UNROLLED
    for (int slot = 0; slot < SLOTS; slot++)
        nudge_bias(terms[slot], of_items->nudge.of[lane][slot]);
    nudge_bias(d->users.terms + batch->user[lane], of_users->nudge.of[lane][0]);
}

KERNEL_INLINE double descend(descent d, size_t stride)
{
    mini_batch batches[2] = {0};
    changes of_users, of_items;
    uint32_t next_run = 0;
    vec squares = {0};
    d.vectors = stride / WIDTH;
    for (size_t now = 0, more = advance(&d, &batches[1], &next_run, &batches[0]); more; now ^= 1) {
        const mini_batch *batch = &batches[now];
        UNROLLED
        for (int part = 0; part < LANES / QUADS; part++)
            squares += measure(&d, batch, part, &of_users, &of_items);
        spill(&of_users);
        spill(&of_items);
        more = advance(&d, batch, &next_run, &batches[now ^ 1]);
#pragma GCC unroll 1
        for (int lane = 0; lane < LANES; lane++) {
            if (stride >= LONG_ROW_FLOATS)
                prefetch_items(&d, &batches[now ^ 1], lane);
            apply(&d, batch, lane, &of_users, &of_items);
        }
    }
    return sum_of(squares);
}

static double sgd(const tile *tile, factor_block users, factor_block items, const sgd_step *step)
{
    descent d = {*tile, users, items, *step};
    uint64_t mode = flush_denormals();
    double squares = users.stride == 16    ? descend(d, 16)
                     : users.stride == 32  ? descend(d, 32)
                     : users.stride == 64  ? descend(d, 64)
                     : users.stride == 128 ? descend(d, 128)
                                           : descend(d, users.stride);
    set_float_mode(mode);
    return squares;
}

#endif
