/* Adds up how far predictions are from ratings. */
#ifndef QUERY_ERROR_SUMS_H
#define QUERY_ERROR_SUMS_H

#include <cofi/evaluate.h>

#include <math.h>

typedef struct {
    uint64_t count, chances, right;
    double squares, absolutes, log_loss;
} error_sums;

static inline void errors_add(error_sums *sums, float prediction, float rating, bool is_chance)
{
    if (is_chance) {
        double given = rating > 0 ? prediction : 1 - (double)prediction;
        sums->chances++;
        sums->right += (prediction > 0.5F) == (rating > 0);
        sums->log_loss -= log(fmax(given, 1e-7));
        rating = rating > 0 ? 1 : 0;
    }
    double residual = (double)prediction - rating;
    sums->count++;
    sums->squares += residual * residual;
    sums->absolutes += fabs(residual);
}

static inline void errors_merge(error_sums *sums, error_sums more)
{
    *sums = (error_sums){sums->count + more.count,         sums->chances + more.chances,
                         sums->right + more.right,         sums->squares + more.squares,
                         sums->absolutes + more.absolutes, sums->log_loss + more.log_loss};
}

static inline cofi_errors errors_of(error_sums sums)
{
    double count = sums.count ? (double)sums.count : NAN, chances = sums.chances ? count : NAN;
    return (cofi_errors){sums.count, sqrt(sums.squares / count), sums.absolutes / count,
                         sums.log_loss / chances, (double)sums.right / chances};
}

/* The figure that the loss minimises. */
static inline double errors_by(cofi_errors errors, cofi_loss loss)
{
    return (double[]){errors.rmse, errors.mae, errors.log_loss}[loss];
}

#endif
