/*
 * Sampling is accurate because it averages predictions, and averaging the factors would lose that.
 * So the model U V' follows the mean of the products: it takes in a sample, as
 * M = (1 - w) U V' + w Theta X', and comes back to its rank by one round of alternating projection.
 */
#include "base/arithmetic.h"
#include "sweep/blocks.h"
#include "train/bayes/chain.h"

#include <math.h>

enum { SQUARES = 4, BALANCING_ROUNDS = 16 };

/* A row of the model becomes itself times `own`, plus the same row of `from` times `other`. */
typedef struct {
    const chain *chain;
    const square *own, *other; /* the second is optional */
    plane from;
    float weight; /* of the bias in `from` */
} row_map;

static bool map_block(const void *context, block_id id, const factor_block blocks[MOST_PLANES],
                      double *sums, cofi_error *error)
{
    (void)id, (void)sums, (void)error;
    const row_map *map = context;
    const kernels *kernels = map->chain->algebra.kernels;
    factor_block model = blocks[PARAMETERS], from = blocks[map->from];
    _Alignas(ROW_FLOATS * sizeof(float)) float next[COFI_MAX_RANK];
    for (size_t row = 0, at = 0; row < model.count; row++, at += model.stride) {
        memset(next, 0, model.stride * sizeof *next);
        /* Nothing is known of a row without ratings, so it stays like one that was never seen. */
        bool is_rated = model.terms[row].ratings > 0;
        if (is_rated)
            kernels->add_rows(map->own->rows, model.rows + at, next);
        if (is_rated && map->other)
            kernels->add_rows(map->other->rows, from.rows + at, next);
        memcpy(model.rows + at, next, model.stride * sizeof *next);
        model.terms[row].bias +=
            is_rated ? map->weight * (from.terms[row].bias - model.terms[row].bias) : 0;
    }
    return true;
}

static bool map_side(side side, row_map map, cofi_error *error)
{
    algebra algebra = map.chain->algebra;
    return blocks_visit(algebra.factors, side, side,
                        (block_pass){map_block, &map, {PLANE(map.from), PLANE(PARAMETERS)}},
                        algebra.threads, NULL, error);
}

static void set_diagonal(square *square, double value)
{
    memset(square->cells.rows, 0, square->cells.stride * square->cells.stride * sizeof(float));
    for (size_t k = 0; k < square->cells.rank; k++)
        square_row(square, k)[k] = (float)value;
}

static void copy(square *to, const square *from)
{
    memcpy(to->cells.rows, from->cells.rows, to->cells.stride * to->cells.stride * sizeof(float));
}

/* The ridge stops one side from growing as the other fades, in a direction that the data lacks. */
static void divide(const chain *chain, square *rows, const square *gram, square *scratch)
{
    copy(scratch, gram);
    square_divide(chain->algebra.kernels, rows, scratch,
                  (float)(1e-5 * square_trace(gram) / chain->settings->rank + 1e-3));
}

/* U = M V / V'V, and then V = M'U / U'U. The Gram matrices are over the scale. */
static bool project(const chain *chain, double weight, square *s[SQUARES], cofi_error *error)
{
    algebra algebra = chain->algebra;
    double unit = 1 / chain->scale;
    square *gram = s[0], *turn = s[1], *own = s[2], *scratch = s[3];
    if (!gram_of(algebra, ITEMS, PARAMETERS, PARAMETERS, unit, gram, error) ||
        !gram_of(algebra, ITEMS, SAMPLE, PARAMETERS, weight * unit, turn, error))
        return false;
    divide(chain, turn, gram, scratch);
    set_diagonal(own, 1 - weight);
    if (!map_side(USERS, (row_map){chain, own, turn, SCRATCH, (float)weight}, error) ||
        !gram_of(algebra, USERS, PARAMETERS, PARAMETERS, unit, gram, error) ||
        !gram_of(algebra, USERS, SCRATCH, PARAMETERS, unit, scratch, error))
        return false;

    /* The old U is gone, but (1 - w) times it is the new one less Theta times `turn`. */
    copy(own, gram);
    for (size_t row = 0; row < own->cells.rank; row++) {
        float column[COFI_MAX_RANK];
        for (size_t k = 0; k < own->cells.rank; k++)
            column[k] = -square_row(turn, k)[row];
        algebra.kernels->add_rows(scratch->rows, column, square_row(own, row));
    }
    for (size_t i = 0; i < turn->cells.stride * turn->cells.stride; i++)
        turn->cells.rows[i] = (float)weight * scratch->cells.rows[i];
    divide(chain, own, gram, scratch);
    divide(chain, turn, gram, scratch);
    return map_side(ITEMS, (row_map){chain, own, turn, SAMPLE, (float)weight}, error);
}

static bool replace(const chain *chain, square *s[SQUARES], cofi_error *error)
{
    set_diagonal(s[1], 1);
    return map_side(USERS, (row_map){chain, s[0], s[1], SCRATCH, 1}, error) &&
           map_side(ITEMS, (row_map){chain, s[0], s[1], SAMPLE, 1}, error);
}

static bool create_squares(const chain *chain, square *s[SQUARES], cofi_error *error)
{
    bool ok = true;
    for (int i = 0; i < SQUARES; i++)
        ok &= (s[i] = square_create(chain->settings->rank, error)) != NULL;
    return ok;
}

static bool free_squares(square *s[SQUARES], bool ok)
{
    for (int i = 0; i < SQUARES; i++)
        free(s[i]);
    return ok;
}

bool chain_average(const chain *chain, double weight, cofi_error *error)
{
    square *s[SQUARES];
    return free_squares(
        s, create_squares(chain, s, error) &&
               (weight == 1 ? replace(chain, s, error) : project(chain, weight, s, error)));
}

static void multiply(const chain *chain, square *product, const square *a, const square *b)
{
    set_diagonal(product, 0);
    for (size_t row = 0; row < a->cells.rank; row++)
        chain->algebra.kernels->add_rows(b->rows, square_row(a, row), square_row(product, row));
}

/* Replaces `a` by the geometric mean of it and `b`, where their arithmetic and harmonic means meet.
 */
static void geometric_mean(const chain *chain, square *a, square *b, square *sum, square *ratio)
{
    for (int round = 0; round < BALANCING_ROUNDS; round++) {
        copy(ratio, a);
        for (size_t i = 0; i < a->cells.stride * a->cells.stride; i++)
            sum->cells.rows[i] = a->cells.rows[i] = (a->cells.rows[i] + b->cells.rows[i]) / 2;
        square_divide(chain->algebra.kernels, ratio, sum, 0);
        multiply(chain, sum, ratio, b);
        for (size_t row = 0; row < a->cells.rank; row++)
            for (size_t k = 0; k < a->cells.rank; k++)
                square_row(b, row)[k] = (square_row(sum, row)[k] + square_row(sum, k)[row]) / 2;
    }
}

/* With R'R the geometric mean of U'U and the inverse of V'V, that is U / R and V R'. */
static bool balance(const chain *chain, square *s[SQUARES], cofi_error *error)
{
    const kernels *kernels = chain->algebra.kernels;
    square *mean = s[0], *inverse = s[1], *turn = s[2], *scratch = s[3];
    if (!gram_of(chain->algebra, USERS, PARAMETERS, PARAMETERS,
                 1 / chain->scale / (double)chain->ratings->users, mean, error) ||
        !gram_of(chain->algebra, ITEMS, PARAMETERS, PARAMETERS,
                 1 / chain->scale / (double)chain->ratings->items, scratch, error))
        return false;
    for (size_t k = 0; k < mean->cells.rank; k++)
        square_row(mean, k)[k] += (float)(1e-4 * square_trace(mean) / chain->settings->rank + 1e-9);
    set_diagonal(inverse, 1);
    square_divide(kernels, inverse, scratch,
                  (float)(1e-4 * square_trace(scratch) / chain->settings->rank + 1e-9));
    geometric_mean(chain, mean, inverse, scratch, turn);

    /* Whatever rounding did to R, the second map undoes the first. */
    copy(scratch, mean);
    kernels->factorise(scratch->cells);
    set_diagonal(turn, 1);
    for (size_t k = 0; k < mean->cells.rank; k++) {
        kernels->solve_lower(scratch->cells, square_row(turn, k));
        kernels->solve_lower(scratch->cells, square_row(mean, k));
    }
    return map_side(USERS, (row_map){chain, turn}, error) &&
           map_side(ITEMS, (row_map){chain, mean}, error);
}

bool chain_balance(const chain *chain, cofi_error *error)
{
    square *s[SQUARES];
    return free_squares(s, create_squares(chain, s, error) && balance(chain, s, error));
}
