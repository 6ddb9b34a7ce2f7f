#include "sweep/user_prior.h"

#include <math.h>

/* The rows are posterior means, which spread less than the users that they stand for. */
static const double widening = 2;

static void set_equations(const least_squares *fit, square *covariance, square *precision,
                          const double *sums, double noise)
{
    normal_equations start = normal_equations_in(fit->start, fit->settings->rank);
    size_t rank = covariance->cells.rank;
    double users = (double)fit->ratings->users;
    float mean[COFI_MAX_RANK];
    for (size_t row = 0; row < rank; row++) {
        mean[row] = (float)(sums[row] / users / fit->scale);
        square_row(precision, row)[row] = (float)(noise / widening / fit->scale);
        for (size_t k = 0; k < rank; k++)
            square_row(covariance, row)[k] -=
                (float)(sums[row] / users * sums[k] / users / fit->scale);
    }
    square_divide(fit->kernels, precision, covariance,
                  (float)(1e-4 * fabs(square_trace(covariance)) / (double)rank + 1e-6));
    memcpy(start.squares.rows, precision->cells.rows, rank * start.squares.stride * sizeof(float));
    fit->kernels->add_rows(precision->rows, mean, start.targets);
}

bool user_prior_of(algebra algebra, double noise, least_squares *fit, double *lambda_bias,
                   cofi_error *error)
{
    int rank = fit->settings->rank;
    size_t stride = stride_for(rank);
    double sums[COFI_MAX_RANK + BIAS_SUMS] = {0}, users = (double)fit->ratings->users;
    square *covariance = square_create(rank, error), *precision = square_create(rank, error);
    bool ok = covariance && precision &&
              (fit->start = allocate_aligned(normal_equations_bytes(rank), error)) &&
              gram_of(algebra, USERS, PARAMETERS, PARAMETERS, 1 / users / fit->scale, covariance,
                      error) &&
              column_sums_of(algebra, USERS, sums, error);
    if (ok)
        set_equations(fit, covariance, precision, sums, noise);
    *lambda_bias = noise / widening / (sums[stride + SUM_OF_SQUARED_BIASES] / users + 1e-3 * noise);
    free(covariance);
    free(precision);
    return ok;
}
