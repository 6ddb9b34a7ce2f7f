/*
 * The stochastic step, for the processor's kernels and the GPU's alike. The including file defines
 * KERNEL_INLINE, and `lanes` as a float or a vector of floats.
 */
#ifndef KERNELS_STEP_RULE_H
#define KERNELS_STEP_RULE_H

#include "kernels/pass.h"

/* row = keep * row + gain * residual * the other side's row, and bias += nudge. */
typedef struct {
    lanes keep, gain, nudge;
} row_step;

/*
 * One step for `count` ratings of a row, whose residuals add up to `total`. Shrinking divides by
 * 1 + rate * penalty, because subtracting blows up on rare rows.
 */
KERNEL_INLINE row_step step_of(const pass *descent, lanes bias, lanes pace, lanes share,
                               lanes count, lanes total)
{
    lanes rate = pace * descent->rate, bias_rate = pace * descent->bias_rate;
    lanes penalty = count * (descent->lambda * share + descent->lambda_per_rating);
    lanes bias_penalty = count * share * descent->lambda_bias;
    lanes keep = 1 / (1 + rate * penalty);
    row_step step = {keep, rate * keep,
                     bias_rate / (1 + bias_rate * bias_penalty) * (total - bias_penalty * bias)};
    return step;
}

#endif
