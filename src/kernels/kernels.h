/* The arithmetic: written once, compiled for each instruction set, and chosen at run time. */
#ifndef KERNELS_KERNELS_H
#define KERNELS_KERNELS_H

#include <cofi/settings.h>

/* A factor row is padded with zeros to a multiple of this many floats, and aligned to as many. */
enum { ROW_FLOATS = 16 };

/* The scalars of a row stand apart from it, so that the row stays whole cache lines. */
typedef struct {
    float bias;
    float pace;    /* scales the row's steps */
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
} tile;

typedef struct {
    float mean;
    float unit; /* multiplies residuals before they are squared, to keep them in range */
    float rate, bias_rate;
    float lambda, lambda_per_rating, lambda_bias;
} sgd_step;

typedef struct {
    /* Descends over a tile of the CSR, and returns the sum of (unit * residual)^2. */
    double (*sgd)(const tile *tile, factor_block users, factor_block items, const sgd_step *step);

    float (*dot)(const float *a, const float *b, size_t stride);
} kernels;

/* NULL for a variant that this build or this processor lacks. */
const kernels *kernels_get(cofi_kernel variant);

/* Never COFI_KERNEL_BEST. */
cofi_kernel kernels_best(void);

#endif
