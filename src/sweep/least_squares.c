#include "sweep/least_squares.h"

#include "model/settings.h"

#include <math.h>

least_squares least_squares_for(const cofi_settings *settings, const cofi_store_info *trained_on)
{
    const kernels *kernels = kernels_get(settings->kernel);
    return (least_squares){kernels ? kernels : kernels_get(kernels_best()), settings,
                           settings_mean(settings, trained_on),
                           (float)settings_scale(settings, trained_on)};
}

size_t least_squares_state_bytes(int rank)
{
    size_t stride = stride_for(rank);
    return ((stride + 4 + 3) * stride + ROW_FLOATS) * sizeof(float);
}

normal_equations normal_equations_in(void *state, int rank)
{
    size_t stride = stride_for(rank);
    float *squares = state, *vectors = squares + (stride + 4) * stride;
    return (normal_equations){
        {squares, (float(*)[4])(squares + stride * stride), (size_t)rank, stride},
        vectors,
        vectors + stride,
        vectors + 2 * stride,
        (void *)(vectors + 3 * stride)};
}

static void begin(const void *context, open_row row)
{
    memset(row.state, 0,
           least_squares_state_bytes(((const least_squares *)context)->settings->rank));
}

static void accumulate(const void *context, open_row row, const segment *segment)
{
    const least_squares *fit = context;
    normal_equations equations = normal_equations_in(row.state, fit->settings->rank);
    bool learns_bias = settings_learn_biases(fit->settings);
    float base = fit->mean + (learns_bias ? 0 : row_terms_of(row, PARAMETERS)->bias);
    float targets[SEGMENT_RATINGS], ones[SEGMENT_RATINGS], unit = 1 / fit->scale;
    double total = equations.sums->total, squared = equations.sums->squared;
    for (size_t i = 0; i < segment->list.count; i++) {
        targets[i] = (segment->ratings[i] - base - segment->terms[i]->bias) * unit;
        ones[i] = 1;
        total += targets[i];
        squared += (double)targets[i] * targets[i];
    }
    equations.sums->count += (double)segment->list.count;
    equations.sums->total = total;
    equations.sums->squared = squared;
    fit->kernels->add_squares(segment->list, ones, equations.squares);
    fit->kernels->add_rows(segment->list, targets, equations.targets);
    if (learns_bias)
        fit->kernels->add_rows(segment->list, ones, equations.columns);
}

/* The Schur complement, which keeps the system at the size of a factor row. */
void normal_equations_drop_bias(const kernels *kernels, normal_equations equations,
                                double precision, double target)
{
    row_list columns = {(const float *[]){equations.columns}, 1, equations.squares.stride};
    kernels->add_squares(columns, &(float){(float)(-1 / precision)}, equations.squares);
    kernels->add_rows(columns, &(float){(float)(-target / precision)}, equations.targets);
}

static bool finish(const void *context, open_row row, double *squared_error)
{
    const least_squares *fit = context;
    const kernels *kernels = fit->kernels;
    const cofi_settings *settings = fit->settings;
    normal_equations equations = normal_equations_in(row.state, settings->rank);
    size_t stride = equations.squares.stride;
    double penalty = settings_penalty(settings, equations.sums->count);
    double total = equations.sums->total, precision = equations.sums->count + settings->lambda_bias;
    bool learns_bias = settings_learn_biases(settings) && precision > 0;
    if (learns_bias)
        normal_equations_drop_bias(kernels, equations, precision, total);
    for (size_t k = 0; k < equations.squares.rank; k++)
        equations.squares.rows[k * (stride + 1)] += (float)penalty;

    /* At the minimum, the cost is what the solution leaves of the squared targets. */
    float *solution = equations.targets, *factors = row_factors(row, PARAMETERS);
    kernels->factorise(equations.squares);
    kernels->solve_lower(equations.squares, solution);
    double left = equations.sums->squared - kernels->dot(solution, solution, stride);
    kernels->solve_upper(equations.squares, solution);
    if (learns_bias) {
        double bias = (total - kernels->dot(solution, equations.columns, stride)) / precision;
        left -= total * total / precision + settings->lambda_bias * bias * bias;
        row_terms_of(row, PARAMETERS)->bias = (float)(bias * fit->scale);
    }
    left -= penalty * kernels->dot(solution, solution, stride);
    for (size_t k = 0; k < stride; k++)
        factors[k] = solution[k] * fit->scale;
    *squared_error = left * fit->scale * fit->scale;
    return false;
}

row_task least_squares_task(const least_squares *fit)
{
    return (row_task){begin, accumulate, finish, fit,
                      least_squares_state_bytes(fit->settings->rank)};
}
