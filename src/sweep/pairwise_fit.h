/* Fits a user's row so that the items which they have outrank a fixed sample of all the items. */
#ifndef SWEEP_PAIRWISE_FIT_H
#define SWEEP_PAIRWISE_FIT_H

#include "model/liking.h"
#include "sweep/sweep.h"

enum { RIVALS = 256 };

/* All zeros is a closed one. */
typedef struct {
    const kernels *kernels;
    const cofi_settings *settings;
    liking liking;
    float *factors; /* of the sample */
    const float *rows[RIVALS];
    float biases[RIVALS];
    float rate;
} pairwise_fit;

size_t pairwise_state_bytes(int rank);

bool pairwise_fit_open(pairwise_fit *fit, const factors *factors, const cofi_settings *settings,
                       cofi_error *error);
void pairwise_fit_close(pairwise_fit *fit);

row_task pairwise_task(const pairwise_fit *fit);

#endif
