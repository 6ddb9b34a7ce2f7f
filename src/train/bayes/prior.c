/*
 * The hints Y fit the sample Z by least squares on |Z - F Y|^2 + penalty |Y|^2, where F has the
 * pattern of the ratings. One preconditioned step of steepest descent in each sweep keeps up with
 * Z.
 */
#include "base/random.h"
#include "sweep/blocks.h"
#include "train/bayes/chain.h"

#include <math.h>

/* For standardised ratings. */
typedef struct {
    double usual_variance, weight; /* of that, against 1 for the rows' own */
    float penalty;
} column_prior;

static column_prior prior_of(const chain *chain, size_t column)
{
    return column < (size_t)chain->settings->rank
               ? (column_prior){0.03 * chain->scale, 0.5, 2}
               : (column_prior){0.1 * chain->scale * chain->scale, 0.02, 64};
}

static size_t rank_of(const chain *chain)
{
    return (size_t)chain->settings->rank;
}

static bool visit(const chain *chain, side side, block_pass pass, double *total, cofi_error *error)
{
    pass.context = chain;
    return blocks_visit(chain->algebra.factors, side, side, pass, chain->algebra.threads, total,
                        error);
}

static bool start_block(const void *context, block_id id, const factor_block blocks[MOST_PLANES],
                        double *sums, cofi_error *error)
{
    (void)sums, (void)error;
    const chain *chain = context;
    for (plane plane = SAMPLE; plane <= SCRATCH; plane++)
        memset(blocks[plane].rows, 0, block_bytes(blocks[plane]));
    for (uint32_t row = 0; row < blocks[SAMPLE].count; row++) {
        uint64_t key = random_at(random_at(~chain->key, id.side), place_at(id.block, row));
        for (size_t k = 0; k <= rank_of(chain); k++)
            *cell_of(blocks[SAMPLE], row, k, rank_of(chain)) =
                (float)sqrt(prior_of(chain, k).usual_variance) * random_normal(random_at(key, k));
    }
    return true;
}

bool chain_start(const chain *chain, cofi_error *error)
{
    return blocks_visit(
        chain->algebra.factors, USERS, ITEMS,
        (block_pass){start_block, chain, {.replaces = ALL_PLANES & ~PLANE(PARAMETERS)}},
        chain->algebra.threads, NULL, error);
}

static float weight_in_f(row_terms terms)
{
    return sqrtf(terms.share);
}

static bool measure_misfit(const void *context, block_id id, const factor_block blocks[MOST_PLANES],
                           double *squares, cofi_error *error)
{
    (void)id, (void)error;
    size_t rank = rank_of(context);
    for (size_t row = 0; row < blocks->count; row++) {
        float weight = weight_in_f(blocks[PARAMETERS].terms[row]);
        blocks[SCRATCH].terms[row].share = blocks[PARAMETERS].terms[row].share;
        for (size_t k = 0; k <= rank; k++) {
            float misfit =
                *cell_of(blocks[SAMPLE], row, k, rank) - *cell_of(blocks[PRIOR], row, k, rank);
            squares[k] += (double)misfit * misfit;
            *cell_of(blocks[SCRATCH], row, k, rank) = misfit * weight;
        }
    }
    return true;
}

/* A row task that sets SCRATCH to the sum of the other side's, over the row's ratings. */
static void begin_gathering(const void *context, open_row row)
{
    (void)context;
    memset(row_factors(row, SCRATCH), 0, row.planes[SCRATCH].stride * sizeof(float));
    *(row_terms *)row.state = (row_terms){0};
}

static void gather(const void *context, open_row row, const segment *segment)
{
    row_terms sums = *(row_terms *)row.state;
    float ones[SEGMENT_RATINGS];
    for (size_t i = 0; i < segment->list.count; i++) {
        sums.bias += segment->terms[i]->bias;
        sums.share += segment->terms[i]->share;
        ones[i] = 1;
    }
    *(row_terms *)row.state = sums;
    ((const chain *)context)
        ->algebra.kernels->add_rows(segment->list, ones, row_factors(row, SCRATCH));
}

static bool finish_gathering(const void *context, open_row row, double *unused)
{
    (void)context, (void)unused;
    *row_terms_of(row, SCRATCH) = *(row_terms *)row.state;
    return false;
}

static bool gather_side(const chain *chain, side side, cofi_error *error)
{
    row_task task = {begin_gathering,
                     gather,
                     finish_gathering,
                     chain,
                     sizeof(row_terms),
                     {.replaces = PLANE(SCRATCH)},
                     SCRATCH};
    return sweep_side(chain->sweep, &task, side, &(double){0}, error);
}

/* The shares that were gathered are the diagonal of F'F. Sums the slopes, and then the curvatures.
 */
static bool find_direction(const void *context, block_id id, const factor_block blocks[MOST_PLANES],
                           double *sums, cofi_error *error)
{
    (void)id, (void)error;
    size_t rank = rank_of(context);
    for (size_t row = 0; row < blocks[HINTS].count; row++)
        for (size_t k = 0; k <= rank; k++) {
            float penalty = prior_of(context, k).penalty,
                  *cell = cell_of(blocks[SCRATCH], row, k, rank);
            float descent = *cell - penalty * *cell_of(blocks[HINTS], row, k, rank);
            *cell = descent / (blocks[SCRATCH].terms[row].share + penalty);
            sums[k] += (double)descent * *cell;
            sums[rank + 1 + k] += (double)penalty * *cell * *cell;
        }
    return true;
}

static bool measure_direction(const void *context, block_id id,
                              const factor_block blocks[MOST_PLANES], double *curvatures,
                              cofi_error *error)
{
    (void)id, (void)error;
    size_t rank = rank_of(context);
    for (size_t row = 0; row < blocks->count; row++) {
        float weight = weight_in_f(blocks[PARAMETERS].terms[row]);
        for (size_t k = 0; k <= rank; k++) {
            double change = *cell_of(blocks[SCRATCH], row, k, rank) *= weight;
            curvatures[k] += change * change;
        }
    }
    return true;
}

static bool move_hints(const void *context, block_id id, const factor_block blocks[MOST_PLANES],
                       double *sums, cofi_error *error)
{
    (void)id, (void)sums, (void)error;
    const chain *chain = context;
    size_t rank = rank_of(chain);
    for (size_t row = 0; row < blocks[HINTS].count; row++)
        for (size_t k = 0; k <= rank; k++)
            *cell_of(blocks[HINTS], row, k, rank) +=
                chain->step[k] * *cell_of(blocks[SCRATCH], row, k, rank);
    return true;
}

bool chain_learn_prior(chain *chain, side side, cofi_error *error)
{
    size_t columns = rank_of(chain) + 1;
    double rows = (double)(side == USERS ? chain->ratings->users : chain->ratings->items);
    double squares[COFI_MAX_RANK + 1] = {0}, slopes[2 * (COFI_MAX_RANK + 1)] = {0},
                                   *curvatures = slopes + columns;
    plane_set scratch = PLANE(SCRATCH), of_rows = PLANE(PARAMETERS) | PLANE(SAMPLE) | PLANE(PRIOR);
    if (!visit(chain, side, (block_pass){measure_misfit, .planes = {of_rows, scratch}, columns},
               squares, error) ||
        !gather_side(chain, other_side(side), error) ||
        !visit(chain, other_side(side),
               (block_pass){find_direction, .planes = {PLANE(HINTS), scratch}, 2 * columns}, slopes,
               error) ||
        !gather_side(chain, side, error) ||
        !visit(chain, side,
               (block_pass){measure_direction, .planes = {PLANE(PARAMETERS), scratch}, columns},
               curvatures, error))
        return false;
    for (size_t k = 0; k < columns; k++) {
        column_prior prior = prior_of(chain, k);
        chain->variance[k] =
            (squares[k] / rows + prior.weight * prior.usual_variance) / (1 + prior.weight);
        chain->step[k] = curvatures[k] > 0 ? (float)(slopes[k] / curvatures[k]) : 0;
    }
    return visit(chain, other_side(side),
                 (block_pass){move_hints, .planes = {scratch, PLANE(HINTS)}}, NULL, error);
}
