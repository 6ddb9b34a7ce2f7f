/*
 * Improves a row by a few steps of conjugate gradient from where it is (Takacs, Pilaszy and Tikk
 * 2011). At a high rank that costs far less than its normal equations, and gains nearly as much.
 */
#ifndef SWEEP_STEPPING_H
#define SWEEP_STEPPING_H

#include "sweep/gram.h"
#include "sweep/sweep.h"

/* The cost of a row v: the sum of weight * (bias + v . x - target)^2, v' gram v, and the penalties.
 */
typedef struct {
    const kernels *kernels;
    const cofi_settings *settings;
    /* Targets are over the scale, and only wanted where `targets` is not NULL. */
    void (*pose)(const void *context, open_row row, const segment *segment, float *weights,
                 float *targets);
    const void *context;
    const square *gram; /* optional */
    float scale;
    bool learns_bias;
} row_problem;

/* A row's part of the sum is its cost afterwards, without the penalties. */
row_task stepping_task(const row_problem *problem);

#endif
