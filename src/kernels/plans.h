/* What each kind of pass makes of a measurement: the changes to its rows, or sums. */
#ifndef KERNELS_PLANS_H
#define KERNELS_PLANS_H

#include "kernels/mini_batch.h"

typedef vec lanes;
#include "kernels/step_rule.h"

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
                             changes *of_liked, changes *of_other, int part)
{
    /* A share of a row's own penalty goes with its own ratings alone. */
    struct pass per_step = *pass;
    vec wrong = liked.weight * logistic(other.prediction - liked.prediction),
        pull = wrong * liked.rating, none = {0};
    per_step.lambda = per_step.lambda_bias = 0;
    plan_step(pass, liked.item, pull, liked.weight, pull, &of_liked->items, part);
    plan_step(pass, liked.user, pull, sum_in_quads(liked.weight), none, &of_liked->users, part);
    plan_step(&per_step, other.item, -pull, liked.weight, -pull, &of_other->items, part);
    plan_step(pass, liked.user, -pull, none, none, &of_other->users, part);
    return wrong;
}

KERNEL_INLINE void plan_gradient(measurement m, changes *changes, int part)
{
    changes->users.keep.parts[part] = changes->items.keep.parts[part] = QUADS_OF(1, 1, 1, 1);
    changes->users.pull.parts[part] = changes->items.pull.parts[part] = -m.residual;
    changes->users.nudge.parts[part] = -sum_in_quads(m.residual);
    changes->items.nudge.parts[part] = -m.residual;
}

KERNEL_INLINE void add_line_terms(row_form form, const mini_batch *batch, int part, vec r,
                                  vec weight, block_pair at, block_pair along, vec sums[PASS_SUMS])
{
    vec a = weight *
            (dots_of(form, batch, part, along.users, at.items) +
             dots_of(form, batch, part, at.users, along.items) +
             user_terms(batch, part, along.users).bias + item_terms(batch, part, along.items).bias);
    vec b = weight * dots_of(form, batch, part, along.users, along.items);
    sums[SUM_RA] += r * a;
    sums[SUM_AA] += a * a;
    sums[SUM_RB] += r * b;
    sums[SUM_AB] += a * b;
    sums[SUM_BB] += b * b;
}

#endif
