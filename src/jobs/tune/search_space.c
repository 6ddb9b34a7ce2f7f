#include "jobs/tune/search_space.h"

#include "model/settings.h"

/* The additive recurrence on the root of x^5 = x + 1, which is even in four dimensions. */
search_point search_near(search_point centre, double radius, int number)
{
    for (int axis = 0; axis < AXES; axis++)
        centre.at[axis] +=
            radius * (2 * fmod(0.5 + number * pow(1.1673039782614187, -1 - axis), 1) - 1);
    return centre;
}

/* To two digits, so that the command which is printed gives the very same run. */
static double varied(double usual, double factor, double along)
{
    double value = usual * pow(factor, along);
    if (value == 0)
        return 0;
    int shift = 1 - (int)floor(log10(value));
    return shift > 0 ? round(value * pow(10, shift)) / pow(10, shift)
                     : round(value / pow(10, -shift)) * pow(10, -shift);
}

cofi_settings search_settings(cofi_settings given, const cofi_settings *usual, search_point point)
{
    if (given.rank == 0)
        given.rank =
            (int)ldexp(usual->rank, (int)fmax(-2, fmin(2, round(1.6 * point.at[RANK_AXIS]))));
    if (usual->solver == COFI_SOLVER_BAYES)
        return given;
    double weight = 1; /* the penalties keep their proportion to the confidence */
    if (usual->confidence > 0 && isnan(given.confidence))
        weight = (given.confidence = varied(usual->confidence, 3, point.at[STEP_AXIS])) /
                 usual->confidence;
    if (solver_is(usual, STOCHASTIC) && isnan(given.learning_rate))
        given.learning_rate = varied(usual->learning_rate, 2, point.at[STEP_AXIS]);
    if (isnan(given.lambda) && isnan(given.lambda_per_rating)) {
        given.lambda = varied(weight * usual->lambda, 2.5, point.at[LAMBDA_AXIS]);
        given.lambda_per_rating =
            varied(weight * usual->lambda_per_rating, 4, point.at[PER_RATING_AXIS]);
    }
    return given;
}
