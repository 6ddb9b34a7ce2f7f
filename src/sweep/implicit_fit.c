#include "sweep/implicit_fit.h"

#include "model/settings.h"
#include "sweep/normal_equations.h"

size_t implicit_state_bytes(int rank)
{
    return normal_equations_bytes(rank) + (GRAM_SQUARES + 1) * square_bytes(rank);
}

bool implicit_fit_open(implicit_fit *fit, const factors *factors, side side,
                       const cofi_settings *settings, int threads, cofi_error *error)
{
    *fit = (implicit_fit){kernels_for(settings->kernel), settings,
                          liking_for(&factors->shape.store->record.info)};
    return (fit->gram = square_create(settings->rank, error)) &&
           gram_of((algebra){factors, fit->kernels, threads}, other_side(side), PARAMETERS,
                   PARAMETERS, 1, fit->gram, error);
}

void implicit_fit_close(implicit_fit *fit)
{
    free(fit->gram);
}

static void weights_of(const implicit_fit *fit, const segment *segment,
                       float weights[SEGMENT_RATINGS])
{
    float confidence = (float)fit->settings->confidence;
    likings_of(fit->liking, segment->ratings, segment->list.count, weights);
    for (size_t i = 0; i < segment->list.count; i++)
        weights[i] *= confidence;
}

static float penalty_of(const implicit_fit *fit, open_row row)
{
    return (float)settings_penalty(fit->settings, row_terms_of(row, PARAMETERS)->ratings);
}

static void begin_equations(const void *context, open_row row)
{
    const implicit_fit *fit = context;
    size_t gram = sizeof(float) * row.planes->stride * row.planes->stride;
    memset(mempcpy(row.state, fit->gram->cells.rows, gram), 0,
           normal_equations_bytes(fit->settings->rank) - gram);
}

static void add_to_equations(const void *context, open_row row, const segment *segment)
{
    const implicit_fit *fit = context;
    normal_equations equations = normal_equations_in(row.state, fit->settings->rank);
    float weights[SEGMENT_RATINGS];
    weights_of(fit, segment, weights);
    fit->kernels->add_squares(segment->list, weights, equations.squares);
    fit->kernels->add_rows(segment->list, weights, equations.targets);
    double squared = equations.sums->squared;
    for (size_t i = 0; i < segment->list.count; i++)
        squared += weights[i];
    equations.sums->squared = squared;
}

static bool solve_equations(const void *context, open_row row, double *squared_error)
{
    const implicit_fit *fit = context;
    normal_equations equations = normal_equations_in(row.state, fit->settings->rank);
    *squared_error = normal_equations_solve(fit->kernels, equations, penalty_of(fit, row));
    memcpy(row_factors(row, PARAMETERS), equations.targets,
           equations.squares.stride * sizeof(float));
    return false;
}

row_task implicit_exact_task(const implicit_fit *fit)
{
    return (row_task){begin_equations,
                      add_to_equations,
                      solve_equations,
                      fit,
                      normal_equations_bytes(fit->settings->rank),
                      {.changes = PLANE(PARAMETERS)}};
}

static void pose(const void *context, open_row row, const segment *segment, float *weights,
                 float *targets)
{
    (void)row;
    weights_of(context, segment, weights);
    for (size_t i = 0; targets && i < segment->list.count; i++)
        targets[i] = 1;
}

row_problem implicit_problem(const implicit_fit *fit)
{
    return (row_problem){fit->kernels, fit->settings, pose, fit, fit->gram, .scale = 1};
}
