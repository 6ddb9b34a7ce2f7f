/* The training objective, and its gradient, at given parameters. */
#ifndef COFI_COST_H
#define COFI_COST_H

#include <cofi/settings.h>
#include <cofi/store.h>

/* The derivatives of the cost for one user or item, valid until the callback returns. */
typedef struct {
    bool is_item;
    cofi_text id;
    float bias;
    const float *factors;
    int rank;
} cofi_gradient_row;

typedef struct {
    cofi_model_kind model; /* for parameters in a file */
    /* NAN is the model's own, or 0 for a file. Otherwise they are as in cofi_settings. */
    double lambda, lambda_per_rating, lambda_bias;
    cofi_runtime runtime;
    cofi_device device;
    /* Optional. It gets runtime.context, and returning false stops the call. */
    bool (*on_gradient)(void *context, const cofi_gradient_row *row);
} cofi_cost_options;

COFI_API cofi_cost_options cofi_cost_defaults(void);

typedef struct {
    double cost, gradient_norm;
} cofi_cost_result;

/*
 * Measures the objective of cofi_settings over `ratings`, whose path may also be a store.
 * `parameters` is a model, or a MATLAB file with X and Theta. Users and items take their rows from
 * it by id, or zeros where it has none. Its rows without ratings still count in the penalty.
 */
COFI_API cofi_status cofi_cost(const cofi_input *ratings, const char *parameters,
                               const cofi_cost_options *options, cofi_cost_result *result,
                               cofi_error *error);

#endif
