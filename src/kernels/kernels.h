/* The arithmetic: written once, compiled for each instruction set, and chosen at run time. */
#ifndef KERNELS_KERNELS_H
#define KERNELS_KERNELS_H

#include "kernels/pass.h"

#include <cofi/settings.h>

typedef struct {
    /* Over one tile of the CSR. A descent has no other blocks. */
    pass_sums (*pass)(const pass *pass, const tile *tile, block_pair parameters, block_pair other);

    float (*dot)(const float *a, const float *b, size_t stride);
} kernels;

/* NULL for a variant that this build or this processor lacks. */
const kernels *kernels_get(cofi_kernel variant);

/* Never COFI_KERNEL_BEST. */
cofi_kernel kernels_best(void);

#endif
