#include "train/objective.h"

#include "model/settings.h"

objective objective_for(const workspace *workspace, const cofi_settings *settings,
                        const cofi_store_info *trained_on)
{
    return (objective){workspace, settings, settings_mean(settings, trained_on),
                       settings_scale(settings, trained_on)};
}

double row_dot(const float *a, const float *b, size_t stride)
{
    /* Separate sums, which the compiler may keep in vectors without changing the result. */
    double sums[4] = {0};
    for (size_t k = 0; k < stride; k += 4)
        for (size_t i = 0; i < 4; i++)
            sums[i] += (double)a[k + i] * b[k + i];
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

static bool run_pass(const objective *objective, pass_kind kind, pass_sums *sums, cofi_error *error)
{
    pass pass = {kind, objective->mean, (float)(1 / objective->scale)};
    if (!workspace_pass(objective->workspace, &pass, sums, error))
        return false;
    for (int i = 0; i < PASS_SUMS; i++)
        sums->of[i] /= (double)pass.unit * pass.unit;
    return true;
}

/* The inner product in which the penalty is half the parameters' squared length. */
static double penalty_product(const cofi_settings *settings, const row_terms *terms, factor_block a,
                              factor_block b)
{
    double sum = 0;
    for (size_t row = 0, at = 0; row < a.count; row++, at += a.stride)
        sum += settings_penalty(settings, terms[row].ratings) *
                   row_dot(a.rows + at, b.rows + at, a.stride) +
               settings->lambda_bias * a.terms[row].bias * b.terms[row].bias;
    return sum;
}

static bool measure_penalty(const void *settings, block_id id,
                            const factor_block blocks[MOST_PLANES], double *sums, cofi_error *error)
{
    (void)id, (void)error;
    factor_block at = blocks[PARAMETERS];
    sums[0] = penalty_product(settings, at.terms, at, at) / 2;
    return true;
}

bool objective_penalty(const workspace *workspace, const cofi_settings *settings, double *penalty,
                       cofi_error *error)
{
    *penalty = 0;
    return workspace_each_block(
        workspace, (block_pass){measure_penalty, settings, {PLANE(PARAMETERS)}, 1}, penalty, error);
}

static bool start_with_penalty(const void *context, block_id id,
                               const factor_block blocks[MOST_PLANES], double *sums,
                               cofi_error *error)
{
    const cofi_settings *settings = context;
    factor_block at = blocks[PARAMETERS], gradient = blocks[GRADIENT];
    for (size_t row = 0; row < at.count; row++) {
        float penalty = (float)settings_penalty(settings, at.terms[row].ratings);
        for (size_t k = row * at.stride; k < (row + 1) * at.stride; k++)
            gradient.rows[k] = penalty * at.rows[k];
        gradient.terms[row] = (row_terms){(float)settings->lambda_bias * at.terms[row].bias};
    }
    return measure_penalty(settings, id, blocks, sums, error);
}

bool objective_evaluate(const objective *objective, evaluation *found, cofi_error *error)
{
    block_pass task = {start_with_penalty,
                       objective->settings,
                       {PLANE(PARAMETERS), .replaces = PLANE(GRADIENT)},
                       1};
    double penalty = 0;
    pass_sums sums;
    if (!workspace_each_block(objective->workspace, task, &penalty, error) ||
        !run_pass(objective, PASS_GRADIENT, &sums, error))
        return false;
    *found = (evaluation){sums.of[SUM_RR] / 2 + penalty, sums.of[SUM_RR]};
    return true;
}

/* Of the penalty along the direction. */
enum { SLOPE, CURVATURE, PENALTY_TERMS };

static bool measure_penalty_line(const void *settings, block_id id,
                                 const factor_block blocks[MOST_PLANES], double *sums,
                                 cofi_error *error)
{
    (void)id, (void)error;
    const row_terms *terms = blocks[PARAMETERS].terms;
    sums[SLOPE] = penalty_product(settings, terms, blocks[PARAMETERS], blocks[DIRECTION]);
    sums[CURVATURE] = penalty_product(settings, terms, blocks[DIRECTION], blocks[DIRECTION]);
    return true;
}

static double cubic(const double c[4], double t)
{
    return c[0] + t * (c[1] + t * (c[2] + t * c[3]));
}

static double first_rise(const double slope[4])
{
    double low = 0, high = 0x1p-200;
    while (cubic(slope, high) < 0 && high < 0x1p200) {
        low = high;
        high *= 2;
    }
    for (int i = 0; i < 52; i++) {
        double middle = (low + high) / 2;
        *(cubic(slope, middle) < 0 ? &low : &high) = middle;
    }
    return low;
}

/* A residual is r - t a - t^2 b at step t, so the cost is a quartic, which one pass gives. */
bool objective_line_search(const objective *objective, double *step, cofi_error *error)
{
    block_pass task = {measure_penalty_line,
                       objective->settings,
                       {PLANE(PARAMETERS) | PLANE(DIRECTION)},
                       PENALTY_TERMS};
    double penalty[PENALTY_TERMS] = {0};
    pass_sums sums;
    if (!workspace_each_block(objective->workspace, task, penalty, error) ||
        !run_pass(objective, PASS_LINE, &sums, error))
        return false;
    const double *s = sums.of;
    *step = first_rise((double[]){penalty[SLOPE] - s[SUM_RA],
                                  penalty[CURVATURE] + s[SUM_AA] - 2 * s[SUM_RB], 3 * s[SUM_AB],
                                  2 * s[SUM_BB]});
    return true;
}
