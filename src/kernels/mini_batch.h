/*
 * Measures a mini-batch, and changes its rows.
 *
 * All sixteen residuals are measured first, and then the changes are applied in turn. That breaks
 * the chain of latencies which limits one rating at a time, and lets one vector do the scalar
 * arithmetic of sixteen. Where vectors are narrower, a mini-batch is measured in parts.
 */
#ifndef KERNELS_MINI_BATCH_H
#define KERNELS_MINI_BATCH_H

#include "kernels/dealer.h"

/* These are constants in each specialisation. */
typedef struct {
    size_t vectors;  /* in a row */
    bool is_bounded; /* whether factors stay at `least` or above */
    float least;
} row_form;

KERNEL_INLINE vec *row_at(row_form form, factor_block block, size_t offset)
{
    return (vec *)((char *)block.rows + offset * (form.vectors * sizeof(vec) / sizeof(row_terms)));
}

KERNEL_INLINE quad *terms_at(factor_block block, size_t offset)
{
    return (quad *)((char *)block.terms + offset);
}

KERNEL_INLINE void prefetch_row(row_form form, factor_block block, size_t offset)
{
    unrolled_for (size_t v = 0; v < form.vectors; v += ROW_FLOATS / WIDTH)
        __builtin_prefetch(row_at(form, block, offset) + v, 1);
    __builtin_prefetch(terms_at(block, offset), 1);
}

KERNEL_INLINE void prefetch_lane(row_form form, const mini_batch *batch, int lane,
                                 block_pair blocks)
{
    unrolled_for (int slot = 0; slot < SLOTS; slot++)
        prefetch_row(form, blocks.items, batch->items[lane][slot]);
    prefetch_row(form, blocks.users, batch->users[lane]);
}

/* For each slot of one part: the dot product of its user's row and its item's. */
KERNEL_INLINE vec dots_of(row_form form, const mini_batch *batch, int part, factor_block users,
                          factor_block items)
{
    vec of_lane[QUADS];
    unrolled_for (int q = 0; q < QUADS; q++) {
        int lane = part * QUADS + q;
        const vec *theta = row_at(form, users, batch->users[lane]), *x[SLOTS];
        vec dots[SLOTS];
        unrolled_for (int slot = 0; slot < SLOTS; slot++) {
            x[slot] = row_at(form, items, batch->items[lane][slot]);
            dots[slot] = theta[0] * x[slot][0];
        }
        unrolled_for (size_t v = 1; v < form.vectors; v++)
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
        from[q] = terms_at(users, batch->users[part * QUADS + q]);
    vec terms = join_quads(from);
    return (slot_terms){IN_QUADS(terms, terms, 0, 0, 0, 0), IN_QUADS(terms, terms, 1, 1, 1, 1),
                        IN_QUADS(terms, terms, 2, 2, 2, 2)};
}

KERNEL_INLINE slot_terms item_terms(const mini_batch *batch, int part, factor_block items)
{
    vec terms[SLOTS];
    unrolled_for (int slot = 0; slot < SLOTS; slot++) {
        const void *from[QUADS];
        unrolled_for (int q = 0; q < QUADS; q++)
            from[q] = terms_at(items, batch->items[part * QUADS + q][slot]);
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

KERNEL_INLINE measurement measure(row_form form, const mini_batch *batch, int part,
                                  block_pair blocks, float mean)
{
    vec dots = dots_of(form, batch, part, blocks.users, blocks.items);
    measurement m = {user_terms(batch, part, blocks.users), item_terms(batch, part, blocks.items),
                     batch->weight.parts[part], batch->rating.parts[part]};
    m.prediction = mean + m.user.bias + m.item.bias + dots;
    m.residual = m.weight * (m.rating - mean - m.user.bias - m.item.bias - dots);
    return m;
}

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

KERNEL_INLINE vec bounded(row_form form, vec factors)
{
    return form.is_bounded ? at_least(factors, form.least) : factors;
}

/* Changes the rows of one lane in `to`, with the other side's rows from `from`. */
KERNEL_INLINE void apply(row_form form, const mini_batch *batch, int lane, const changes *changes,
                         block_pair from, block_pair to)
{
    size_t user = batch->users[lane], item[SLOTS];
    float user_keep = changes->users.keep.of[lane][0], user_pull[SLOTS], keep[SLOTS], pull[SLOTS];
    /* Terms are stored whole, because a load that spans a narrower store has to wait for it. */
    *terms_at(to.users, user) += (quad){changes->users.nudge.of[lane][0]};
    unrolled_for (int slot = 0; slot < SLOTS; slot++) {
        item[slot] = batch->items[lane][slot];
        *terms_at(to.items, item[slot]) += (quad){changes->items.nudge.of[lane][slot]};
        user_pull[slot] = changes->users.pull.of[lane][slot];
        keep[slot] = changes->items.keep.of[lane][slot];
        pull[slot] = changes->items.pull.of[lane][slot];
    }
    unrolled_for (size_t v = 0; v < form.vectors; v++) {
        vec theta = row_at(form, from.users, user)[v], old[SLOTS];
        vec moved = row_at(form, to.users, user)[v] * user_keep;
        unrolled_for (int slot = 0; slot < SLOTS; slot++) {
            moved += row_at(form, from.items, item[slot])[v] * user_pull[slot];
            old[slot] = row_at(form, to.items, item[slot])[v];
        }
        row_at(form, to.users, user)[v] = bounded(form, moved);
        /* Backwards, so that a slot of no weight cannot undo a real one with the same item. */
        unrolled_for (int slot = SLOTS - 1; slot >= 0; slot--)
            row_at(form, to.items, item[slot])[v] =
                bounded(form, old[slot] * keep[slot] + theta * pull[slot]);
    }
}

#endif
