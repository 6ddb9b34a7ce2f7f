/*
 * Bayesian matrix factorisation by Gibbs sampling (Salakhutdinov and Mnih 2008). As in SVD++, what
 * a row has rated, or who has rated it, says something of it: its prior mean is the sum of a
 * learned row for each, over the root of their number. Each column, the bias among them, has its
 * own variance.
 */
#ifndef TRAIN_BAYES_CHAIN_H
#define TRAIN_BAYES_CHAIN_H

#include "sweep/gram.h"
#include "sweep/sweep.h"

typedef struct {
    algebra algebra;
    sweep *sweep;
    const cofi_settings *settings;
    const cofi_store_info *ratings;
    double scale;
    uint64_t key; /* of this half of a sweep */

    /* For each column of the side under way. The bias's comes after the factors'. */
    double variance[COFI_MAX_RANK + 1];
    float step[COFI_MAX_RANK + 1]; /* of the prior means, along SCRATCH */
} chain;

static inline float *cell_of(factor_block block, size_t row, size_t column, size_t rank)
{
    return column < rank ? block.rows + row * block.stride + column : &block.terms[row].bias;
}

/* Draws the first sample. */
bool chain_start(const chain *chain, cofi_error *error);

/* Learns the variances, and moves the hints a step. The prior means follow when the rows are drawn.
 */
bool chain_learn_prior(chain *chain, side side, cofi_error *error);

/* Leaves each row's conditional mean in SCRATCH. For items, it measures the sample before. */
bool chain_draw(const chain *chain, side side, double noise, double *squared_error,
                cofi_error *error);

/* Gives the users' means and the items' sample this weight in the model. */
bool chain_average(const chain *chain, double weight, cofi_error *error);

/* Moves one side of the model to lie around zero. */
bool chain_centre(const chain *chain, side side, cofi_error *error);

/* Turns the model's factors so that both sides have one Gram matrix, as after other solvers. */
bool chain_balance(const chain *chain, cofi_error *error);

#endif
