/* Fits a row, and its bias, to its ratings by the normal equations. */
#ifndef SWEEP_LEAST_SQUARES_H
#define SWEEP_LEAST_SQUARES_H

#include "sweep/normal_equations.h"
#include "sweep/stepping.h"

typedef struct {
    const kernels *kernels;
    const cofi_settings *settings;
    const cofi_store_info *ratings;
    float mean;
    float scale; /* of the targets, which are divided by it to stay within the range of a float */
    void *start; /* optional: the equations that a row has before any rating */
} least_squares;

least_squares least_squares_for(const cofi_settings *settings, const cofi_store_info *ratings);

/*
 * Minimises the cost over each row, and a loss other than the squared error by reweighting. A row's
 * state is its normal_equations, and its part of the sum is its squared error afterwards.
 */
row_task least_squares_task(const least_squares *fit);

/* The same fit, of the squared error alone, for stepping_task. */
row_problem least_squares_problem(const least_squares *fit);

#endif
