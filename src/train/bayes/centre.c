/*
 * An unknown id gets the other side's bias alone, as if its row were zero. The chain's rows lie
 * around their prior means, so a side's mean row moves into the other side's biases. No known
 * pair's prediction changes.
 */
#include "sweep/blocks.h"
#include "train/bayes/chain.h"

typedef struct {
    side side;
    double mean[COFI_MAX_RANK + BIAS_SUMS], bias;
} shift;

static bool shift_block(const void *context, block_id id, const factor_block blocks[MOST_PLANES],
                        double *sums, cofi_error *error)
{
    (void)sums, (void)error;
    const shift *shift = context;
    factor_block model = blocks[PARAMETERS];
    for (size_t row = 0; row < model.count; row++) {
        float *factors = model.rows + row * model.stride;
        double gain = shift->bias;
        if (model.terms[row].ratings == 0)
            continue;
        for (size_t k = 0; id.side == shift->side && k < model.stride; k++)
            factors[k] -= (float)shift->mean[k];
        for (size_t k = 0; id.side != shift->side && k < model.stride; k++)
            gain += factors[k] * shift->mean[k];
        model.terms[row].bias += (float)(id.side == shift->side ? -gain : gain);
    }
    return true;
}

bool chain_centre(const chain *chain, side side, cofi_error *error)
{
    algebra algebra = chain->algebra;
    size_t stride = shape_stride(algebra.factors->shape);
    shift shift = {side};
    if (!column_sums_of(algebra, side, shift.mean, error))
        return false;
    for (size_t k = 0; k < stride + BIAS_SUMS; k++)
        shift.mean[k] /= (double)store_members(algebra.factors->shape.store, side);
    /* Only one side can lose its mean bias, and new users are the more common. */
    shift.bias = side == USERS ? shift.mean[stride + SUM_OF_BIASES] : 0;
    return blocks_visit(algebra.factors, USERS, ITEMS,
                        (block_pass){shift_block, &shift, {.changes = PLANE(PARAMETERS)}},
                        algebra.threads, NULL, error);
}
