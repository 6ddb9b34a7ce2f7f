/* Fits a row, and its bias, to its ratings by the normal equations. */
#ifndef SWEEP_LEAST_SQUARES_H
#define SWEEP_LEAST_SQUARES_H

#include "sweep/sweep.h"

typedef struct {
    const kernels *kernels;
    const cofi_settings *settings;
    float mean;
    float scale; /* of the targets, which are divided by it to stay within the range of a float */
} least_squares;

/* `trained_on` gives the mean. */
least_squares least_squares_for(const cofi_settings *settings, const cofi_store_info *trained_on);

size_t least_squares_state_bytes(int rank);

/* Minimises the cost over each row. A row's part of the sum is its squared error afterwards. */
row_task least_squares_task(const least_squares *fit);

/*
 * The state of that task, for others to build on. With t for a rating less the mean and the other
 * side's bias, over the scale, it holds sums over the row's ratings so far.
 */
typedef struct {
    symmetric squares;        /* x x' */
    float *targets, *columns; /* t x, and x */
    float *scratch;
    struct {
        double count, total, squared; /* 1, t and t^2 */
    } * sums;
} normal_equations;

normal_equations normal_equations_in(void *state, int rank);

/* Solves for the bias in terms of the factors, given its `precision` and its `target`. */
void normal_equations_drop_bias(const kernels *kernels, normal_equations equations,
                                double precision, double target);

#endif
