#include "sweep/implicit_fit.h"

#include "model/settings.h"
#include "sweep/normal_equations.h"

enum { STEPS = 3 };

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
    return (row_task){begin_equations, add_to_equations, solve_equations, fit,
                      normal_equations_bytes(fit->settings->rank)};
}

/* The first round finds the residual, and each other the matrix times the direction. */
typedef struct {
    _Alignas(ROW_FLOATS * sizeof(float)) int round;
    float residual_norm; /* squared */
    double cost;         /* twice the row's, with its penalty */
    _Alignas(ROW_FLOATS * sizeof(float)) float vectors[];
} descent;

enum { PRODUCT, DIRECTION_OF_STEP, RESIDUAL, VECTORS };

static void begin_steps(const void *context, open_row row)
{
    (void)context;
    memset(row.state, 0, sizeof(descent) + row.planes->stride * sizeof(float));
}

static void add_to_product(const void *context, open_row row, const segment *segment)
{
    const implicit_fit *fit = context;
    descent *descent = row.state;
    size_t stride = segment->list.stride;
    float weights[SEGMENT_RATINGS], scores[SEGMENT_RATINGS];
    weights_of(fit, segment, weights);
    fit->kernels->dots(segment->list,
                       descent->round ? descent->vectors + DIRECTION_OF_STEP * stride
                                      : row_factors(row, PARAMETERS),
                       scores);
    if (descent->round == 0) {
        double cost = descent->cost;
        for (size_t i = 0; i < segment->list.count; i++) {
            scores[i] -= 1;
            cost += weights[i] * scores[i] * scores[i];
        }
        descent->cost = cost;
    }
    for (size_t i = 0; i < segment->list.count; i++)
        weights[i] *= scores[i];
    fit->kernels->add_rows(segment->list, weights, descent->vectors + PRODUCT * stride);
}

static void add_scaled(const implicit_fit *fit, float *sum, float scale, const float *vector)
{
    fit->kernels->add_rows((row_list){&vector, 1, stride_for(fit->settings->rank)}, &scale, sum);
}

/* Adds the part of the product that all pairs and the penalty make. */
static void complete_product(const implicit_fit *fit, open_row row, const float *vector,
                             float *product)
{
    fit->kernels->add_rows(fit->gram->rows, vector, product);
    add_scaled(fit, product, penalty_of(fit, row), vector);
}

static bool take_step(const void *context, open_row row, double *squared_error)
{
    const implicit_fit *fit = context;
    descent *descent = row.state;
    size_t stride = row.planes->stride;
    float *factors = row_factors(row, PARAMETERS), *product = descent->vectors + PRODUCT * stride;
    float *direction = descent->vectors + DIRECTION_OF_STEP * stride,
          *residual = descent->vectors + RESIDUAL * stride;
    const float *along = descent->round ? direction : factors;
    float observed = fit->kernels->dot(along, product, stride), step = 1;
    complete_product(fit, row, along, product);
    float curvature = fit->kernels->dot(along, product, stride);
    if (descent->round == 0) {
        descent->cost += curvature - observed;
        memset(direction, 0, 2 * stride * sizeof(float));
    } else {
        step = curvature > 0 ? descent->residual_norm / curvature : 0;
        descent->cost -= step * descent->residual_norm;
        add_scaled(fit, factors, step, direction);
    }
    add_scaled(fit, residual, -step, product);

    float norm = fit->kernels->dot(residual, residual, stride);
    float memory = descent->round ? norm / descent->residual_norm : 0;
    for (size_t k = 0; k < stride; k++) {
        direction[k] = residual[k] + memory * direction[k];
        product[k] = 0;
    }
    descent->residual_norm = norm;
    *squared_error =
        descent->cost - penalty_of(fit, row) * fit->kernels->dot(factors, factors, stride);
    return descent->round++ < STEPS && norm > 1e-20F;
}

row_task implicit_stepping_task(const implicit_fit *fit)
{
    return (row_task){begin_steps, add_to_product, take_step, fit,
                      sizeof(descent) + VECTORS * sizeof(float) * stride_for(fit->settings->rank)};
}
