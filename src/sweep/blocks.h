/* A pass over blocks of rows that needs no ratings. */
#ifndef SWEEP_BLOCKS_H
#define SWEEP_BLOCKS_H

#include "model/factors.h"

typedef struct {
    /* `sums` start as zeros. */
    bool (*visit)(const void *context, block_id id, const factor_block blocks[MOST_PLANES],
                  double *sums, cofi_error *error);
    const void *context;
    plane_use planes;
    size_t sums;
} block_pass;

/* Visits in parallel the blocks of the sides from `first` to `last`, and adds their sums to `total`
 * in order. */
bool blocks_visit(const factors *factors, side first, side last, block_pass pass, int threads,
                  double *total, cofi_error *error);

#endif
