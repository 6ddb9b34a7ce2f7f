/* The cost of the live parameters, its gradient, and its shape along a line. */
#ifndef TRAIN_OBJECTIVE_H
#define TRAIN_OBJECTIVE_H

#include "train/workspace.h"

typedef struct {
    const workspace *workspace;
    const cofi_settings *settings;
    float mean;
    double scale; /* of the residuals */
} objective;

objective objective_for(const workspace *workspace, const cofi_settings *settings,
                        const cofi_store_info *trained_on);

typedef struct {
    double cost, squared_error;
} evaluation;

/* The part of the cost that is not the squared error. */
bool objective_penalty(const workspace *workspace, const cofi_settings *settings, double *penalty,
                       cofi_error *error);

/* Fills the GRADIENT plane. That has a derivative for every bias, even where none is learned. */
bool objective_evaluate(const objective *objective, evaluation *found, cofi_error *error);

/* The step along the DIRECTION plane to the first minimum, or 0 if the cost rises that way. */
bool objective_line_search(const objective *objective, double *step, cofi_error *error);

/* Of two factor rows, with the padding. */
double row_dot(const float *a, const float *b, size_t stride);

#endif
