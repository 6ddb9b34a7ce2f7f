/* For a model without penalties of its own: a normal prior for a new user, from the users it has.
 */
#ifndef SWEEP_USER_PRIOR_H
#define SWEEP_USER_PRIOR_H

#include "sweep/gram.h"
#include "sweep/least_squares.h"

/* Gives `fit` equations to start from, which the caller frees, and sets the penalty on the bias. */
bool user_prior_of(algebra algebra, double noise, least_squares *fit, double *lambda_bias,
                   cofi_error *error);

#endif
