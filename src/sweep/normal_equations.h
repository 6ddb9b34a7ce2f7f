/* The system of one row: sums over its ratings, each with a row x, a target t and a weight w. */
#ifndef SWEEP_NORMAL_EQUATIONS_H
#define SWEEP_NORMAL_EQUATIONS_H

#include "model/factors.h"

typedef struct {
    symmetric squares;        /* w x x', which comes first in the state */
    float *targets, *columns; /* w t x, and w x */
    float *scratch;
    struct {
        double weight, total, squared; /* w, w t and w t^2 */
        double measured;               /* for the task, like the next */
        int round;
    } * sums;
} normal_equations;

size_t normal_equations_bytes(int rank);
normal_equations normal_equations_in(void *state, int rank);

/* Solves for the bias in terms of the factors, given its `precision` and its `target`. */
void normal_equations_drop_bias(const kernels *kernels, normal_equations equations,
                                double precision, double target);

/* Leaves the factors in `targets`, and returns what they leave of the squared targets. */
double normal_equations_solve(const kernels *kernels, normal_equations equations, float penalty);

/* The same for factors that may not be negative, with nothing returned. */
void normal_equations_solve_nonnegative(normal_equations equations, float penalty);

#endif
