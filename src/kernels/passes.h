/* The passes over a tile, as one loop that the compiler specialises by kind and by rank. */
#ifndef KERNELS_PASSES_H
#define KERNELS_PASSES_H

#include "kernels/denormals.h"
#include "kernels/plans.h"

/* Sums move from floats to doubles after this many mini-batches, before they lose digits. */
enum { FLOAT_SUM_BATCHES = 16 };

KERNEL_INLINE void drain(vec partial[PASS_SUMS], int count, pass_sums *sums)
{
    unrolled_for (int i = 0; i < count; i++) {
        sums->of[i] += sum_of(partial[i]);
        partial[i] = (vec){0};
    }
}

/*
 * Most rows miss the first-level cache, so mini-batches are dealt ahead and their rows prefetched.
 * Short rows are asked for at once, which fills the wait for the residuals. Longer ones would
 * overflow the processor's queue of misses, so they go a lane at a time.
 */
enum { BATCHES_AHEAD = 3, RING = 8, SHORT_ROW_FLOATS = 64 };

/* A pass over pairs has a second hand, which holds the negatives in place of the items. */
typedef struct {
    dealer dealer;
    mini_batch ring[RING];
    changes changes;
} hand;

KERNEL_INLINE mini_batch *batch_at(hand *hand, size_t number)
{
    return &hand->ring[number % RING];
}

KERNEL_INLINE void begin_hand(hand *hand, tile tile, uint16_t *columns)
{
    tile.columns = columns;
    hand->dealer = (dealer){tile};
    for (size_t n = 0; n <= BATCHES_AHEAD; n++)
        deal(&hand->dealer, batch_at(hand, n));
}

KERNEL_INLINE void look_ahead(row_form form, pass_kind kind, hand *hand, size_t n, int lane,
                              block_pair parameters, block_pair other)
{
    prefetch_lane(form, batch_at(hand, n + BATCHES_AHEAD), lane, parameters);
    if (!is_descent(kind))
        prefetch_lane(form, batch_at(hand, n + BATCHES_AHEAD), lane, other);
}

KERNEL_INLINE void plan_batch(const pass *pass, pass_kind kind, row_form form, hand *liked,
                              hand *negative, size_t n, block_pair parameters, block_pair other,
                              vec partial[PASS_SUMS])
{
    const mini_batch *batch = batch_at(liked, n);
    unrolled_for (int part = 0; part < PARTS; part++) {
        measurement m = measure(form, batch, part, parameters, pass->mean);
        vec r = pass->unit * (kind == PASS_SHAPED ? shape_residual(pass, &m) : m.residual);
        if (kind == PASS_PAIRS)
            r = plan_pairs(pass, m,
                           measure(form, batch_at(negative, n), part, parameters, pass->mean),
                           &liked->changes, &negative->changes, part);
        else if (is_descent(kind))
            plan_descent(pass, m, &liked->changes, part);
        else if (kind == PASS_GRADIENT)
            plan_gradient(m, &liked->changes, part);
        else
            add_line_terms(form, batch, part, r, m.weight * pass->unit, parameters, other, partial);
        partial[SUM_RR] += r * r;
    }
}

KERNEL_INLINE pass_sums walk_tile(pass pass, pass_kind kind, tile tile, block_pair parameters,
                                  block_pair other, size_t stride)
{
    const row_form form = {stride / WIDTH, kind == PASS_SHAPED, pass.least_factor};
    const int sum_count = kind == PASS_LINE ? PASS_SUMS : 1, count = kind == PASS_PAIRS ? 2 : 1;
    const bool is_short = stride <= SHORT_ROW_FLOATS;
    hand hands[2];
    vec partial[PASS_SUMS] = {0};
    pass_sums sums = {0};
    unrolled_for (int h = 0; h < count; h++)
        begin_hand(&hands[h], tile, h == 0 ? tile.columns : tile.negatives);
    for (size_t n = 0; batch_at(hands, n)->count; n++) {
        plan_batch(&pass, kind, form, &hands[0], &hands[1], n, parameters, other, partial);
        spill(hands);
        unrolled_for (int h = 0; h < count; h++) {
            deal(&hands[h].dealer, batch_at(&hands[h], n + BATCHES_AHEAD + 1));
            for (int lane = 0; is_short && lane < LANES; lane++)
                look_ahead(form, kind, &hands[h], n, lane, parameters, other);
        }
#pragma GCC unroll 1
        for (int lane = 0; lane < LANES; lane++)
            unrolled_for (int h = 0; h < count; h++) {
                if (!is_short)
                    look_ahead(form, kind, &hands[h], n, lane, parameters, other);
                if (kind != PASS_LINE)
                    apply(form, batch_at(&hands[h], n), lane, &hands[h].changes, parameters,
                          is_descent(kind) ? parameters : other);
            }
        if (n % FLOAT_SUM_BATCHES == 0)
            drain(partial, sum_count, &sums);
    }
    drain(partial, sum_count, &sums);
    return sums;
}

KERNEL_INLINE pass_sums walk_by_rank(const pass *pass, pass_kind kind, const tile *tile,
                                     block_pair parameters, block_pair other)
{
    /* The rarer passes are worth the build's time at their usual rank alone. */
    uint32_t stride = parameters.users.stride;
    uint32_t special = kind == PASS_SHAPED ? 32 : kind == PASS_PAIRS ? 64 : stride;
    switch (stride == special ? stride : 0) {
    case 16:
        return walk_tile(*pass, kind, *tile, parameters, other, 16);
    case 32:
        return walk_tile(*pass, kind, *tile, parameters, other, 32);
    case 64:
        return walk_tile(*pass, kind, *tile, parameters, other, 64);
    case 128:
        return walk_tile(*pass, kind, *tile, parameters, other, 128);
    default:
        return walk_tile(*pass, kind, *tile, parameters, other, stride);
    }
}

KERNEL_INLINE pass_sums walk_by_kind(const pass *pass, const tile *tile, block_pair parameters,
                                     block_pair other)
{
    switch (pass->kind) {
    case PASS_DESCENT:
        return walk_by_rank(pass, PASS_DESCENT, tile, parameters, other);
    case PASS_GRADIENT:
        return walk_by_rank(pass, PASS_GRADIENT, tile, parameters, other);
    case PASS_LINE:
        return walk_by_rank(pass, PASS_LINE, tile, parameters, other);
    case PASS_SHAPED:
        return walk_by_rank(pass, PASS_SHAPED, tile, parameters, other);
    default:
        return walk_by_rank(pass, PASS_PAIRS, tile, parameters, other);
    }
}

static pass_sums run_pass(const pass *pass, const tile *tile, block_pair parameters,
                          block_pair other)
{
    uint64_t mode = flush_denormals();
    pass_sums sums = walk_by_kind(pass, tile, parameters, other);
    set_float_mode(mode);
    return sums;
}

#endif
