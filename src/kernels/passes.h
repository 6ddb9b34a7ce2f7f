/* The passes over a tile, as one loop that the compiler specialises by kind and by rank. */
#ifndef KERNELS_PASSES_H
#define KERNELS_PASSES_H

#include "kernels/denormals.h"
#include "kernels/mini_batch.h"

typedef vec lanes;
#include "kernels/step_rule.h"

/* Shorter item rows arrive as soon without a prefetch. */
enum { LONG_ROW_FLOATS = 64 };

KERNEL_INLINE void plan_step(const pass *pass, slot_terms row, vec residual, vec count, vec total,
                             row_changes *changes, int part)
{
    row_step step = step_of(pass, row.bias, row.pace, row.share, count, total);
    changes->keep.parts[part] = step.keep;
    changes->pull.parts[part] = step.gain * residual;
    changes->nudge.parts[part] = step.nudge;
}

KERNEL_INLINE void plan_descent(const pass *pass, measurement m, changes *changes, int part)
{
    plan_step(pass, m.item, m.residual, m.weight, m.residual, &changes->items, part);
    plan_step(pass, m.user, m.residual, sum_in_quads(m.weight), sum_in_quads(m.residual),
              &changes->users, part);
}

/* Puts the loss's slope in place of the residual, and returns the error to report. */
KERNEL_INLINE vec shape_residual(const pass *pass, measurement *m)
{
    vec error = m->residual;
    if (pass->loss == PASS_ABSOLUTE)
        m->residual =
            (pick(error > 0, m->weight, (vec){0}) - pick(error < 0, m->weight, (vec){0})) /
            pass->unit;
    else if (pass->loss == PASS_LOGISTIC)
        error = m->residual = m->weight * ((m->rating - pass->dislike) / (1 - pass->dislike) -
                                           logistic(m->prediction));
    return error;
}

/* Returns the chance that each pair is in the wrong order. The user's penalty is taken once. */
KERNEL_INLINE vec plan_pairs(const pass *pass, measurement liked, measurement other,
                             changes planned[2], int part)
{
    struct pass per_step =
        *pass; /* a share of a row's own penalty goes with its own ratings alone */
    vec wrong = liked.weight * logistic(other.prediction - liked.prediction),
        pull = wrong * liked.rating, none = {0};
    per_step.lambda = per_step.lambda_bias = 0;
    plan_step(pass, liked.item, pull, liked.weight, pull, &planned[0].items, part);
    plan_step(pass, liked.user, pull, sum_in_quads(liked.weight), none, &planned[0].users, part);
    plan_step(&per_step, other.item, -pull, liked.weight, -pull, &planned[1].items, part);
    plan_step(pass, liked.user, -pull, none, none, &planned[1].users, part);
    return wrong;
}

KERNEL_INLINE void plan_gradient(measurement m, changes *changes, int part)
{
    changes->users.keep.parts[part] = changes->items.keep.parts[part] = QUADS_OF(1, 1, 1, 1);
    changes->users.pull.parts[part] = changes->items.pull.parts[part] = -m.residual;
    changes->users.nudge.parts[part] = -sum_in_quads(m.residual);
    changes->items.nudge.parts[part] = -m.residual;
}

KERNEL_INLINE void add_line_terms(const walk *walk, const mini_batch *batch, int part, vec r,
                                  vec weight, block_pair at, block_pair along, vec sums[PASS_SUMS])
{
    vec a = weight * (dots_of(walk, batch, part, along.users, at.items) +
                      dots_of(walk, batch, part, at.users, along.items) +
                      user_terms(batch, part, along.users).bias +
                      item_terms(walk, batch, part, along.items).bias);
    vec b = weight * dots_of(walk, batch, part, along.users, along.items);
    sums[SUM_RA] += r * a;
    sums[SUM_AA] += a * a;
    sums[SUM_RB] += r * b;
    sums[SUM_AB] += a * b;
    sums[SUM_BB] += b * b;
}

/* Sums move from floats to doubles after this many mini-batches, before they lose digits. */
enum { FLOAT_SUM_BATCHES = 16 };

KERNEL_INLINE void drain(vec partial[PASS_SUMS], int count, pass_sums *sums)
{
    unrolled_for (int i = 0; i < count; i++) {
        sums->of[i] += sum_of(partial[i]);
        partial[i] = (vec){0};
    }
}

KERNEL_INLINE pass_sums walk_tile(pass pass, pass_kind kind, tile tile, block_pair parameters,
                                  block_pair other, size_t stride)
{
    walk negatives = {tile, stride / WIDTH};
    const walk walk = {tile, stride / WIDTH, kind == PASS_SHAPED, pass.least_factor};
    negatives.tile.columns = tile.negatives;
    const int sum_count = kind == PASS_LINE ? PASS_SUMS : 1;
    mini_batch batches[2] = {0};
    changes changes[2]; /* the second is for the negatives */
    vec partial[PASS_SUMS] = {0};
    pass_sums sums = {0};
    uint32_t next_run = 0;
    bool more = advance(&tile, &batches[1], &next_run, &batches[0]);
    for (size_t n = 0; more; n++) {
        mini_batch *batch = &batches[n % 2], *next = &batches[(n + 1) % 2];
        unrolled_for (int part = 0; part < PARTS; part++) {
            measurement m = measure(&walk, batch, part, parameters, pass.mean);
            vec r = pass.unit * (kind == PASS_SHAPED ? shape_residual(&pass, &m) : m.residual);
            if (kind == PASS_PAIRS)
                r = plan_pairs(&pass, m, measure(&negatives, batch, part, parameters, pass.mean),
                               changes, part);
            else if (is_descent(kind))
                plan_descent(&pass, m, changes, part);
            else if (kind == PASS_GRADIENT)
                plan_gradient(m, changes, part);
            else
                add_line_terms(&walk, batch, part, r, m.weight * pass.unit, parameters, other,
                               partial);
            partial[SUM_RR] += r * r;
        }
        spill(changes);

        /* Integer work that fills the wait for the residuals. */
        more = advance(&tile, batch, &next_run, next);
        prefetch_users(&walk, parameters.users, next_run);
        if (!is_descent(kind))
            prefetch_users(&walk, other.users, next_run);
#pragma GCC unroll 1
        for (int lane = 0; kind != PASS_LINE && lane < LANES; lane++) {
            if (stride >= LONG_ROW_FLOATS)
                prefetch_items(&walk, parameters.items, next, lane);
            apply(&walk, batch, lane, changes, parameters, is_descent(kind) ? parameters : other);
            if (kind == PASS_PAIRS) {
                prefetch_items(&negatives, parameters.items, next, lane);
                apply(&negatives, batch, lane, changes + 1, parameters, parameters);
            }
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
    /* The rarer passes are not worth the build's time at every rank. */
    bool is_rare = kind == PASS_SHAPED || kind == PASS_PAIRS;
    switch (is_rare && parameters.users.stride != 32 ? 0 : parameters.users.stride) {
    case 16:
        return walk_tile(*pass, kind, *tile, parameters, other, 16);
    case 32:
        return walk_tile(*pass, kind, *tile, parameters, other, 32);
    case 64:
        return walk_tile(*pass, kind, *tile, parameters, other, 64);
    case 128:
        return walk_tile(*pass, kind, *tile, parameters, other, 128);
    default:
        return walk_tile(*pass, kind, *tile, parameters, other, parameters.users.stride);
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
