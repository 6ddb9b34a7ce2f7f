/*
 * Fits a row to implicit feedback (Hu, Koren and Volinsky 2008). Every pair pulls its score towards
 * 0, which one Gram matrix of the other side sums up, and each observed pair also pulls it
 * towards 1.
 */
#ifndef SWEEP_IMPLICIT_FIT_H
#define SWEEP_IMPLICIT_FIT_H

#include "model/liking.h"
#include "sweep/stepping.h"

/* All zeros is a closed one. */
typedef struct {
    const kernels *kernels;
    const cofi_settings *settings;
    liking liking;
    square *gram;
} implicit_fit;

/* What each thread needs: a row's state, and its part in the Gram matrix. */
size_t implicit_state_bytes(int rank);

/* For the rows of `side`, against the other side as it now is. */
bool implicit_fit_open(implicit_fit *fit, const factors *factors, side side,
                       const cofi_settings *settings, int threads, cofi_error *error);
void implicit_fit_close(implicit_fit *fit);

/* Solves exactly. A row's part of the sum is its weighted squared error afterwards. */
row_task implicit_exact_task(const implicit_fit *fit);

/* The same fit, for stepping_task. */
row_problem implicit_problem(const implicit_fit *fit);

#endif
