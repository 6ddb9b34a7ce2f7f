/*
 * The first round finds the residual, and each other multiplies the direction by the row's matrix.
 * The bias is solved for in terms of the factors, so it takes no steps of its own. Scores are over
 * the scale and vectors over its root, which keeps their squares within the range of a float.
 */
#include "sweep/stepping.h"

#include "model/settings.h"

#include <math.h>

enum { STEPS = 3 };

typedef struct {
    _Alignas(ROW_FLOATS * sizeof(float)) int round;
    float residual_norm; /* squared */
    double cost;         /* with the penalties */
    double weight, bias;
    double total; /* of this round's weighted scores */
    _Alignas(ROW_FLOATS * sizeof(float)) float vectors[];
} descent;

typedef enum {
    HEADING,
    PRODUCT, /* the sum of w score x */
    SHARED,  /* the Gram matrix's part in the product */
    RESIDUAL,
    COLUMNS, /* the sum of w x, which only a bias needs */
    VECTORS
} vector_name;

static float *vector_of(open_row row, vector_name name)
{
    return ((descent *)row.state)->vectors + (size_t)name * row.planes->stride;
}

static void add_scaled(const row_problem *problem, open_row row, float *sum, float scale,
                       const float *vector)
{
    problem->kernels->add_rows((row_list){&vector, 1, row.planes->stride}, &scale, sum);
}

static size_t state_bytes(const row_problem *problem)
{
    size_t vectors = problem->learns_bias ? VECTORS : COLUMNS;
    return sizeof(descent) + vectors * stride_for(problem->settings->rank) * sizeof(float);
}

static void begin(const void *context, open_row row)
{
    const row_problem *problem = context;
    memset(row.state, 0, state_bytes(problem));
    add_scaled(problem, row, vector_of(row, HEADING), 1 / sqrtf(problem->scale),
               row_factors(row, PARAMETERS));
}

/* Turns the first round's scores into errors, and adds up the cost and what the bias needs. */
static void take_stock(const row_problem *problem, open_row row, const segment *segment,
                       const float *weights, const float *targets, float *scores)
{
    descent *descent = row.state;
    double cost = descent->cost, weight = descent->weight, total = descent->total;
    for (size_t i = 0; i < segment->list.count; i++) {
        scores[i] -= targets[i];
        cost += weights[i] * scores[i] * scores[i];
        weight += weights[i];
        total += weights[i] * scores[i];
    }
    descent->cost = cost;
    descent->weight = weight;
    descent->total = total;
    if (problem->learns_bias)
        problem->kernels->add_rows(segment->list, weights, vector_of(row, COLUMNS));
}

static void accumulate(const void *context, open_row row, const segment *segment)
{
    const row_problem *problem = context;
    bool is_first = ((const descent *)row.state)->round == 0;
    size_t count = segment->list.count;
    float weights[SEGMENT_RATINGS], targets[SEGMENT_RATINGS], scores[SEGMENT_RATINGS];
    float unit = 1 / sqrtf(problem->scale);
    problem->pose(problem->context, row, segment, weights, is_first ? targets : NULL);
    problem->kernels->dots(segment->list, vector_of(row, HEADING), scores);
    for (size_t i = 0; i < count; i++)
        scores[i] *= unit;
    if (is_first)
        take_stock(problem, row, segment, weights, targets, scores);
    for (size_t i = 0; i < count; i++)
        weights[i] *= scores[i] * unit;
    problem->kernels->add_rows(segment->list, weights, vector_of(row, PRODUCT));
}

/* The Gram matrix outgrows the first-level cache, so it is read once for several rows. */
static void multiply_by_gram(const void *context, const open_row *rows, size_t count)
{
    const row_problem *problem = context;
    const float *headings[BUNDLE_ROWS];
    float *products[BUNDLE_ROWS];
    for (size_t i = 0; i < count; i++) {
        headings[i] = vector_of(rows[i], HEADING);
        products[i] = vector_of(rows[i], SHARED);
        if (count < BUNDLE_ROWS)
            problem->kernels->add_rows(problem->gram->rows, headings[i], products[i]);
    }
    if (count == BUNDLE_ROWS)
        problem->kernels->add_rows_to_four(problem->gram->rows, headings, products);
}

/* Takes the best bias out of the product, and returns how that bias moves with the heading. */
static double eliminate_bias(const row_problem *problem, open_row row)
{
    descent *descent = row.state;
    double precision = descent->weight + problem->settings->lambda_bias;
    float unit = 1 / sqrtf(problem->scale), *columns = vector_of(row, COLUMNS);
    if (!problem->learns_bias || precision == 0)
        return 0;
    if (descent->round == 0)
        descent->cost -= descent->total * descent->total / precision;
    else
        descent->total =
            unit * problem->kernels->dot(columns, vector_of(row, HEADING), row.planes->stride);
    double slope = -descent->total / precision;
    add_scaled(problem, row, vector_of(row, PRODUCT), (float)slope * unit, columns);
    return slope;
}

static bool take_step(const void *context, open_row row, double *squared_error)
{
    const row_problem *problem = context;
    const kernels *kernels = problem->kernels;
    descent *descent = row.state;
    size_t stride = row.planes->stride;
    row_terms *terms = row_terms_of(row, PARAMETERS);
    float *factors = row_factors(row, PARAMETERS), *heading = vector_of(row, HEADING);
    float *product = vector_of(row, PRODUCT), *shared = vector_of(row, SHARED);
    float *residual = vector_of(row, RESIDUAL), scale = problem->scale, step = 1;
    double penalty = settings_penalty(problem->settings, terms->ratings);
    double slope = eliminate_bias(problem, row);
    add_scaled(problem, row, shared, (float)(penalty / scale), heading);
    add_scaled(problem, row, product, 1, shared);
    if (descent->round == 0) {
        descent->cost += kernels->dot(heading, shared, stride);
    } else {
        float curvature = kernels->dot(heading, product, stride);
        step = curvature > 0 ? descent->residual_norm / curvature : 0;
        descent->cost -= step * descent->residual_norm;
        add_scaled(problem, row, factors, step * sqrtf(scale), heading);
    }
    descent->bias += step * slope;
    add_scaled(problem, row, residual, -step, product);

    float norm = kernels->dot(residual, residual, stride);
    float memory = descent->round ? norm / descent->residual_norm : 0;
    for (size_t k = 0; k < stride; k++)
        heading[k] = residual[k] + memory * heading[k];
    memset(product, 0, (RESIDUAL - PRODUCT) * stride * sizeof(float));
    descent->residual_norm = norm;
    if (descent->round++ < STEPS && norm > 1e-20F)
        return true;

    if (problem->learns_bias)
        terms->bias = (float)(descent->bias * scale);
    double cost = descent->cost - problem->settings->lambda_bias * descent->bias * descent->bias;
    *squared_error = cost * scale * scale - penalty * kernels->dot(factors, factors, stride);
    return false;
}

row_task stepping_task(const row_problem *problem)
{
    return (row_task){begin,
                      accumulate,
                      take_step,
                      problem,
                      state_bytes(problem),
                      {.changes = PLANE(PARAMETERS)},
                      .share = problem->gram ? multiply_by_gram : NULL,
                      .rounds = STEPS + 1};
}
