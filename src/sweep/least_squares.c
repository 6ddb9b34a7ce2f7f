#include "sweep/least_squares.h"

#include "model/settings.h"

#include <math.h>

enum { REWEIGHTINGS = 12 };

/* Bounds on how far one rating's weight may rise or fall. */
static const float least_absolute_error = 0.05F, least_curvature = 0.02F;

least_squares least_squares_for(const cofi_settings *settings, const cofi_store_info *ratings)
{
    return (least_squares){kernels_for(settings->kernel), settings, ratings,
                           settings_mean(settings, ratings),
                           (float)settings_scale(settings, ratings)};
}

static void begin(const void *context, open_row row)
{
    const least_squares *fit = context;
    if (fit->start)
        memcpy(row.state, fit->start, normal_equations_bytes(fit->settings->rank));
    else
        memset(row.state, 0, normal_equations_bytes(fit->settings->rank));
}

/* Puts in place of the loss a parabola with its slope at the row as it is. */
static void reweight(const least_squares *fit, open_row row, const segment *segment, float *targets,
                     float *weights)
{
    float dots[SEGMENT_RATINGS],
        bias = settings_learn_biases(fit->settings) ? row_terms_of(row, PARAMETERS)->bias : 0;
    fit->kernels->dots(segment->list, row_factors(row, PARAMETERS), dots);
    for (size_t i = 0; i < segment->list.count; i++) {
        float fitted = (bias + dots[i]) / fit->scale, residual = targets[i] - fitted;
        if (fit->settings->loss == COFI_LOSS_ABSOLUTE) {
            weights[i] = 1 / fmaxf(fabsf(residual), least_absolute_error);
            continue;
        }
        float chance = chance_of(segment->ratings[i] - residual * fit->scale);
        weights[i] = fmaxf(chance * (1 - chance), least_curvature);
        targets[i] = fitted + (as_chance(fit->ratings, segment->ratings[i]) - chance) / weights[i] /
                                  fit->scale;
    }
}

static void pose(const void *context, open_row row, const segment *segment, float *weights,
                 float *targets)
{
    const least_squares *fit = context;
    bool learns_bias = settings_learn_biases(fit->settings);
    float base = fit->mean + (learns_bias ? 0 : row_terms_of(row, PARAMETERS)->bias);
    float unit = 1 / fit->scale;
    for (size_t i = 0; i < segment->list.count; i++)
        weights[i] = 1;
    for (size_t i = 0; targets && i < segment->list.count; i++)
        targets[i] = (segment->ratings[i] - base - segment->terms[i]->bias) * unit;
}

static void accumulate(const void *context, open_row row, const segment *segment)
{
    const least_squares *fit = context;
    normal_equations equations = normal_equations_in(row.state, fit->settings->rank);
    float targets[SEGMENT_RATINGS], weights[SEGMENT_RATINGS];
    pose(fit, row, segment, weights, targets);
    if (fit->settings->loss != COFI_LOSS_SQUARED)
        reweight(fit, row, segment, targets, weights);

    double weight = equations.sums->weight, total = equations.sums->total,
           squared = equations.sums->squared;
    for (size_t i = 0; i < segment->list.count; i++) {
        float weighted = weights[i] * targets[i];
        weight += weights[i];
        total += weighted;
        squared += weighted * targets[i];
        targets[i] = weighted;
    }
    equations.sums->weight = weight;
    equations.sums->total = total;
    equations.sums->squared = squared;
    fit->kernels->add_squares(segment->list, weights, equations.squares);
    fit->kernels->add_rows(segment->list, targets, equations.targets);
    if (settings_learn_biases(fit->settings))
        fit->kernels->add_rows(segment->list, weights, equations.columns);
}

static bool finish(const void *context, open_row row, double *squared_error)
{
    const least_squares *fit = context;
    const cofi_settings *settings = fit->settings;
    normal_equations equations = normal_equations_in(row.state, settings->rank);
    row_terms *terms = row_terms_of(row, PARAMETERS);
    size_t stride = equations.squares.stride;
    float penalty = (float)settings_penalty(settings, terms->ratings),
          *factors = row_factors(row, PARAMETERS);
    double total = equations.sums->total,
           precision = equations.sums->weight + settings->lambda_bias, left = 0;
    bool learns_bias = settings_learn_biases(settings) && precision > 0;
    if (learns_bias)
        normal_equations_drop_bias(fit->kernels, equations, precision, total);
    if (settings->nonnegative)
        normal_equations_solve_nonnegative(equations, penalty);
    else
        left = normal_equations_solve(fit->kernels, equations, penalty);
    if (learns_bias) {
        double bias =
            (total - fit->kernels->dot(equations.targets, equations.columns, stride)) / precision;
        left -= settings->lambda_bias * bias * bias;
        terms->bias = (float)(bias * fit->scale);
    }
    for (size_t k = 0; k < stride; k++)
        factors[k] = equations.targets[k] * fit->scale;
    *squared_error = left * fit->scale * fit->scale;

    int round = equations.sums->round + 1;
    if (settings->loss == COFI_LOSS_SQUARED || round == REWEIGHTINGS)
        return false;
    begin(fit, row);
    equations.sums->round = round;
    return true;
}

row_task least_squares_task(const least_squares *fit)
{
    return (row_task){begin,
                      accumulate,
                      finish,
                      fit,
                      normal_equations_bytes(fit->settings->rank),
                      {.changes = PLANE(PARAMETERS)}};
}

row_problem least_squares_problem(const least_squares *fit)
{
    return (row_problem){
        fit->kernels, fit->settings,       pose,
        fit,          .scale = fit->scale, .learns_bias = settings_learn_biases(fit->settings)};
}
