/* The arithmetic: written once, compiled for each instruction set, and chosen at run time. */
#ifndef KERNELS_KERNELS_H
#define KERNELS_KERNELS_H

#include "kernels/pass.h"

#include <cofi/settings.h>

/* Factor rows that lie anywhere. */
typedef struct {
    const float *const *rows;
    size_t count, stride;
} row_list;

/*
 * A symmetric matrix, as `stride` aligned rows of which only the upper triangle counts. Once it is
 * factorised as U'U, it holds U without the 4 x 4 blocks on the diagonal. Those are in `corners`.
 */
typedef struct {
    float *rows;
    float (*corners)[4]; /* for each row, with the diagonal's values inverted */
    size_t rank, stride;
} symmetric;

enum { PANEL_QUERIES = 32, GROUP_TARGETS = 8 };

/* Rows side by side: each array is aligned, with a value for each query. */
typedef struct {
    float *factors; /* for each of `rank` */
    float *norms;
    float *floors; /* that a score has to beat; the caller may raise them on the way */
    size_t rank;
} query_panel;

/* A target's score is scale * the dot product + offset. */
typedef struct {
    float scale, offset;
} target_weight;

typedef struct {
    factor_block block;
    const target_weight *weights; /* to the end of the last group */
    const target_weight *bounds;  /* for each group: the most of scale * norm, and of offset */
} target_block;

typedef struct {
    void (*offer)(void *context, size_t query, uint32_t target, float score);
    void *context;
} candidate_sink;

typedef struct {
    /* Over one tile of the CSR. A descent has no other blocks. */
    pass_sums (*pass)(const pass *pass, const tile *tile, block_pair parameters, block_pair other);

    float (*dot)(const float *a, const float *b, size_t stride);

    /* Each of these gives the same bits however a list is cut into shorter ones. */
    void (*dots)(row_list list, const float *with, float *dots);
    void (*add_rows)(row_list list, const float *weights, float *sum);
    void (*add_rows_to_four)(row_list list, const float *const weights[4], float *const sums[4]);
    void (*add_squares)(row_list list, const float *weights, symmetric sum);        /* of w x x' */
    void (*add_products)(const float *const *down, row_list across, symmetric sum); /* in full */

    /* A direction in which the matrix is not positive is left out, and solves to 0. */
    void (*factorise)(symmetric matrix);
    void (*solve_lower)(symmetric factorised, float *vector); /* divides by U' */
    void (*solve_upper)(symmetric factorised, float *vector); /* divides by U */

    /* Offers each query its targets in order. */
    void (*find_candidates)(query_panel panel, target_block targets, candidate_sink sink);
} kernels;

/* NULL for a variant that this build or this processor lacks. */
const kernels *kernels_get(cofi_kernel variant);

/* That variant, or else the best. */
const kernels *kernels_for(cofi_kernel variant);

/* Never COFI_KERNEL_BEST. */
cofi_kernel kernels_best(void);

#endif
