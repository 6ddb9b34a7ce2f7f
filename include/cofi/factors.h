/* What a model has learned, as arrays over its own file. */
#ifndef COFI_FACTORS_H
#define COFI_FACTORS_H

#include <cofi/model.h>

/* Row n is that of the id with index n in cofi_list_ids. */
typedef struct {
    uint64_t count;
    const float *factors, *biases;     /* factors[n * factor_stride + k], biases[n * bias_stride] */
    size_t factor_stride, bias_stride; /* in floats */
} cofi_rows;

/*
 * A prediction is mean + user bias + item bias + theta . x, clipped to the range from `min` to
 * `max`. With the logistic loss, it is the logistic function of that sum.
 */
typedef struct {
    int rank;
    cofi_rows users, items; /* Theta and X */
    float mean, min, max;
} cofi_factors;

/*
 * Checks the model's file and maps it, read-only. A page becomes resident when it is read. The
 * arrays last until they are closed, whatever becomes of the model and its folder.
 */
COFI_API cofi_status cofi_factors_open(const cofi_model *model, cofi_factors **factors,
                                       cofi_error *error);

COFI_API void cofi_factors_close(cofi_factors *factors); /* accepts NULL */

#endif
