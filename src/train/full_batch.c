/*
 * Gradient descent and nonlinear conjugate gradient (Polak and Ribiere 1969, restarted when its
 * weight would be negative). They differ only in how much of the last direction the next keeps.
 */
#include "model/settings.h"
#include "train/objective.h"
#include "train/training.h"

#include <math.h>

typedef struct {
    objective objective;
    float step;   /* along the direction */
    float memory; /* the share of the last direction in the next */
} descent;

typedef struct {
    float factors, bias;
} row_scales;

/*
 * A line search divides each row's gradient by an estimate of its curvature, or the busiest rows
 * would set the pace for all. A fixed rate is the textbook's, which does not.
 */
static row_scales scales_of(const descent *descent, row_terms row)
{
    const cofi_settings *settings = descent->objective.settings;
    if (row.pace == 0)
        return (row_scales){0};
    if (settings->learning_rate > 0)
        return (row_scales){1, settings_learn_biases(settings)};
    double squared_factor = descent->objective.scale / settings->rank,
           ratings = fmax(row.ratings, 1);
    return (row_scales){
        (float)(1 / (settings_penalty(settings, row.ratings) + ratings * squared_factor)),
        (float)(settings_learn_biases(settings) / (settings->lambda_bias + ratings))};
}

static bool take_step(const void *context, block_id id, const factor_block blocks[MOST_PLANES],
                      double *sums, cofi_error *error)
{
    (void)id, (void)sums, (void)error;
    float step = ((const descent *)context)->step;
    factor_block at = blocks[PARAMETERS], along = blocks[DIRECTION];
    for (size_t k = 0; k < (size_t)at.count * at.stride; k++)
        at.rows[k] += step * along.rows[k];
    for (size_t row = 0; row < at.count; row++)
        at.terms[row].bias += step * along.terms[row].bias;
    memcpy(blocks[LAST_GRADIENT].rows, blocks[GRADIENT].rows, block_bytes(at));
    return true;
}

static double scaled_product(const descent *descent, const row_terms *terms, factor_block a,
                             factor_block b)
{
    double sum = 0;
    for (size_t row = 0, at = 0; row < a.count; row++, at += a.stride) {
        row_scales scales = scales_of(descent, terms[row]);
        sum += scales.factors * row_dot(a.rows + at, b.rows + at, a.stride) +
               (double)scales.bias * a.terms[row].bias * b.terms[row].bias;
    }
    return sum;
}

/* The gradient times itself, and times the last one. */
enum { WITH_ITSELF, WITH_LAST, PRODUCTS };

static bool compare_gradients(const void *descent, block_id id,
                              const factor_block blocks[MOST_PLANES], double *sums,
                              cofi_error *error)
{
    (void)id, (void)error;
    const row_terms *terms = blocks[PARAMETERS].terms;
    sums[WITH_ITSELF] = scaled_product(descent, terms, blocks[GRADIENT], blocks[GRADIENT]);
    sums[WITH_LAST] = scaled_product(descent, terms, blocks[GRADIENT], blocks[LAST_GRADIENT]);
    return true;
}

static bool turn(const void *context, block_id id, const factor_block blocks[MOST_PLANES],
                 double *sums, cofi_error *error)
{
    (void)id, (void)sums, (void)error;
    const descent *descent = context;
    factor_block gradient = blocks[GRADIENT], along = blocks[DIRECTION];
    if (descent->memory == 0) /* what a diverged run left may be NaN */
        memset(along.rows, 0, block_bytes(along));
    for (size_t row = 0; row < along.count; row++) {
        row_scales scales = scales_of(descent, blocks[PARAMETERS].terms[row]);
        for (size_t k = row * along.stride; k < (row + 1) * along.stride; k++)
            along.rows[k] = descent->memory * along.rows[k] - scales.factors * gradient.rows[k];
        along.terms[row].bias =
            descent->memory * along.terms[row].bias - scales.bias * gradient.terms[row].bias;
    }
    return true;
}

/* Measures the cost at the parameters, and chooses the direction from there. */
static bool look_around(descent *descent, run_state *state, evaluation *found, cofi_error *error)
{
    const workspace *workspace = descent->objective.workspace;
    plane_set known = PLANE(PARAMETERS) | PLANE(GRADIENT);
    double products[PRODUCTS] = {0};
    if (!objective_evaluate(&descent->objective, found, error) ||
        !workspace_each_block(
            workspace,
            (block_pass){compare_gradients, descent, {known | PLANE(LAST_GRADIENT)}, PRODUCTS},
            products, error))
        return false;
    if (!isfinite(found->cost) || !isfinite(products[WITH_ITSELF]))
        return fail(error, COFI_DIVERGED, "the cost is not finite");

    bool conjugate = descent->objective.settings->solver == COFI_SOLVER_CG && state->has_planes &&
                     state->steepness > 0;
    descent->memory =
        conjugate ? (float)fmax(0, (products[WITH_ITSELF] - products[WITH_LAST]) / state->steepness)
                  : 0;
    state->has_planes = true;
    state->cost = found->cost;
    state->steepness = products[WITH_ITSELF];
    plane_use planes = {known};
    *(descent->memory == 0 ? &planes.replaces : &planes.changes) = PLANE(DIRECTION);
    return workspace_each_block(workspace, (block_pass){turn, descent, planes}, NULL, error);
}

bool full_batch_advance(training *training, cofi_epoch *epoch, cofi_error *error)
{
    const cofi_settings *settings = &training->run->settings;
    const cofi_store_info *ratings = &training->store->record.info;
    run_state *state = &training->state;
    descent descent = {objective_for(&training->workspace, settings, ratings)};
    evaluation found;
    double step = ldexp(settings->learning_rate, -state->halvings);
    bool fixed = step > 0;
    if ((!state->has_planes && !look_around(&descent, state, &found, error)) ||
        (!fixed && !objective_line_search(&descent.objective, &step, error)))
        return false;

    double before = state->cost;
    descent.step = (float)step;
    block_pass stepping = {
        take_step,
        &descent,
        {PLANE(DIRECTION) | PLANE(GRADIENT), PLANE(PARAMETERS), PLANE(LAST_GRADIENT)}};
    if (!workspace_each_block(&training->workspace, stepping, NULL, error) ||
        !look_around(&descent, state, &found, error))
        return false;
    if (fixed && found.cost > before * (1 + 1e-4))
        return fail(error, COFI_DIVERGED, "the cost grows");

    state->epoch++;
    training_judge_cost(training, before);
    epoch->cost = found.cost;
    epoch->train_rmse = sqrt(found.squared_error / (double)ratings->ratings);
    return true;
}
