/* What kernels work on, on the processor and on the GPU. */
#ifndef KERNELS_PASS_H
#define KERNELS_PASS_H

#include <stdint.h>

/* A factor row is padded with zeros to a multiple of this many floats, and aligned to as many. */
enum { ROW_FLOATS = 16 };

/* The scalars of a row stand apart from it, so that the row stays whole cache lines. */
typedef struct {
    float bias;
    float pace;    /* scales the row's steps; 0 freezes it */
    float share;   /* 1 / ratings: the part of the row's penalty that each rating carries */
    float ratings; /* how many it has in the store */
} row_terms;

/* Consecutive rows of X or of Theta. */
typedef struct {
    float *rows;
    row_terms *terms;
    uint32_t count;
    uint32_t stride; /* floats from one row to the next */
} factor_block;

/* Kernels may read this far past the end of each array of a tile. They find valid indices. */
enum { TILE_PADDING = 16 };

/* The ratings that one block of rows gave one block of columns. Only rows with ratings appear. */
typedef struct {
    uint32_t runs, count;
    uint16_t *rows;   /* of each run */
    uint32_t *starts; /* of each run, and then the count */
    uint16_t *columns;
    float *ratings;
    uint16_t *negatives; /* for PASS_PAIRS, whose ratings are weights: a column for each */
} tile;

typedef struct {
    factor_block users, items;
} block_pair;

/*
 * What a pass over the ratings does. With r the residual (rating less prediction) times `unit`,
 * each adds r^2 to its first sum.
 */
typedef enum {
    PASS_DESCENT,  /* takes stochastic steps on the parameters */
    PASS_GRADIENT, /* adds the gradient of the squared error, halved, to the other blocks */
    PASS_LINE,     /* sums the terms of r - t a - t^2 b: the residual t along the other blocks */
    PASS_SHAPED,   /* a descent with another loss, or with factors that stay at 0 or above */
    PASS_PAIRS,    /* a descent that ranks each rating's item above its negative */
} pass_kind;

typedef enum { PASS_SQUARED, PASS_ABSOLUTE, PASS_LOGISTIC } pass_loss;

enum { SUM_RR, SUM_RA, SUM_AA, SUM_RB, SUM_AB, SUM_BB, PASS_SUMS };

typedef struct {
    double of[PASS_SUMS];
} pass_sums;

typedef struct pass {
    pass_kind kind;
    float mean;
    float unit; /* keeps squares within the range of a float */

    /* For a descent. */
    float rate, bias_rate;
    float lambda, lambda_per_rating, lambda_bias;

    /* For a shaped one. */
    pass_loss loss;
    float dislike; /* the rating that is a chance of 0, where 1 is a chance of 1 */
    float least_factor;
} pass;

static inline int is_descent(pass_kind kind)
{
    return kind != PASS_GRADIENT && kind != PASS_LINE;
}

#endif
