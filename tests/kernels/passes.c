/* Each kernel variant against the formulas, written plainly and in double precision. */
#include "kernels/denormals.h"
#include "kernels/kernels.h"
#include "support/support.h"

#include <stdlib.h>

enum { ROWS = 40, MOST_RATINGS = ROWS * ROWS, LANES = 4, SLOTS = 4 };

typedef struct {
    double factors[ROWS][COFI_MAX_RANK], bias[ROWS];
    _Alignas(64) float rows[ROWS * COFI_MAX_RANK];
    row_terms terms[ROWS];
} side_rows;

typedef struct {
    side_rows users, items, other_users, other_items;
    int rank;
    uint32_t stride;
    uint16_t rows[ROWS + TILE_PADDING], columns[MOST_RATINGS + TILE_PADDING];
    uint32_t starts[ROWS + TILE_PADDING];
    float ratings[MOST_RATINGS + TILE_PADDING];
    tile tile;
} problem;

static problem p;
static const pass step = {PASS_DESCENT, 3, 0.5F, 0.04F, 0.02F, 2, 0.03F, 3};

static void make_rows(side_rows *side, uint64_t key)
{
    for (size_t row = 0; row < ROWS; row++) {
        uint64_t row_key = random_at(key, row);
        float ratings = (float)(1 + row_key % 200);
        side->terms[row] = (row_terms){0.3F * random_normal(row_key), 1 / sqrtf(1 + ratings / 50),
                                       1 / ratings, ratings};
        side->bias[row] = side->terms[row].bias;
        for (size_t k = 0; k < (size_t)p.rank; k++)
            side->factors[row][k] = side->rows[row * p.stride + k] =
                random_normal(random_at(row_key, k)) / sqrtf((float)p.rank);
    }
}

/* Runs of every length from none to a full row. */
static void make_problem(int rank, uint64_t seed, uint16_t users)
{
    memset(&p, 0, sizeof p);
    p.rank = rank;
    p.stride = (uint32_t)round_up((uint64_t)rank, ROW_FLOATS);
    make_rows(&p.users, random_at(seed, 0));
    make_rows(&p.items, random_at(seed, 1));
    make_rows(&p.other_users, random_at(~seed, 0));
    make_rows(&p.other_items, random_at(~seed, 1));
    p.tile = (tile){0, 0, p.rows, p.starts, p.columns, p.ratings};
    tile *tile = &p.tile;
    for (uint16_t user = 0; user < users; user++) {
        uint64_t key = random_at(seed, 2U + user);
        double density = user ? pow(random_uniform(key), 3) : 1;
        p.rows[tile->runs] = user;
        for (size_t item = 0; item < ROWS; item++) {
            if (random_uniform(random_at(key, item)) >= density)
                continue;
            p.columns[tile->count] = (uint16_t)item;
            p.ratings[tile->count++] = (float)(random_at(~key, item) % 6);
        }
        if (tile->count > p.starts[tile->runs])
            p.starts[++tile->runs] = tile->count;
    }
    for (size_t i = 0; i < TILE_PADDING; i++)
        p.starts[tile->runs + i] = tile->count;
}

typedef struct {
    uint32_t user, at, end, count;
    double residual[SLOTS], user_bias, item_bias[SLOTS];
} lane;

static double measure(lane *lane)
{
    double squares = 0;
    lane->count = (uint32_t)smaller(SLOTS, lane->end - lane->at);
    lane->user_bias = p.users.bias[lane->user];
    for (uint32_t slot = 0; slot < lane->count; slot++) {
        uint16_t item = p.columns[lane->at + slot];
        lane->item_bias[slot] = p.items.bias[item];
        double prediction = step.mean + lane->user_bias + lane->item_bias[slot];
        for (int k = 0; k < p.rank; k++)
            prediction += p.users.factors[lane->user][k] * p.items.factors[item][k];
        lane->residual[slot] = p.ratings[lane->at + slot] - prediction;
        squares += pow(step.unit * lane->residual[slot], 2);
    }
    return squares;
}

static double stepped(double value, double gradient, double rate, double penalty)
{
    return (value + rate * gradient) / (1 + rate * penalty);
}

static double factor_step(row_terms row, double value, double gradient, double count)
{
    return stepped(value, gradient, (double)step.rate * row.pace,
                   count * (step.lambda / row.ratings + step.lambda_per_rating));
}

static double bias_change(row_terms row, double bias, double gradient, double count)
{
    return stepped(bias, gradient, (double)step.bias_rate * row.pace,
                   count * step.lambda_bias / row.ratings) -
           bias;
}

static void apply(lane *lane)
{
    const uint16_t *items = p.columns + lane->at;
    row_terms user = p.users.terms[lane->user];
    for (int k = 0; k < p.rank; k++) {
        double *theta = &p.users.factors[lane->user][k], gradient = 0;
        for (uint32_t slot = 0; slot < lane->count; slot++) {
            double *x = &p.items.factors[items[slot]][k];
            gradient += lane->residual[slot] * *x;
            *x = factor_step(p.items.terms[items[slot]], *x, lane->residual[slot] * *theta, 1);
        }
        *theta = factor_step(user, *theta, gradient, lane->count);
    }
    double sum = 0;
    for (uint32_t slot = 0; slot < lane->count; slot++) {
        sum += lane->residual[slot];
        p.items.bias[items[slot]] +=
            bias_change(p.items.terms[items[slot]], lane->item_bias[slot], lane->residual[slot], 1);
    }
    p.users.bias[lane->user] += bias_change(user, lane->user_bias, sum, lane->count);
    lane->at += lane->count;
}

static double reference_descent(void)
{
    lane lanes[LANES] = {0};
    double squares = 0;
    for (uint32_t run = 0, done = 0; done < p.tile.count;) {
        for (lane *next = lanes; next < lanes + LANES; next++) {
            if (next->at == next->end && run < p.tile.runs) {
                *next = (lane){p.rows[run], p.starts[run], p.starts[run + 1]};
                run++;
            }
            squares += measure(next);
            done += next->count;
        }
        for (lane *next = lanes; next < lanes + LANES; next++)
            apply(next);
    }
    return squares;
}

static double residual_along(size_t user, size_t at, double t)
{
    size_t item = p.columns[at];
    double prediction = step.mean + p.users.bias[user] + p.items.bias[item] +
                        t * (p.other_users.bias[user] + p.other_items.bias[item]);
    for (int k = 0; k < p.rank; k++)
        prediction += (p.users.factors[user][k] + t * p.other_users.factors[user][k]) *
                      (p.items.factors[item][k] + t * p.other_items.factors[item][k]);
    return p.ratings[at] - prediction;
}

static double squares_along(double t)
{
    double squares = 0;
    for (size_t run = 0; run < p.tile.runs; run++)
        for (size_t at = p.starts[run]; at < p.starts[run + 1]; at++)
            squares += pow(step.unit * residual_along(p.rows[run], at, t), 2);
    return squares;
}

static void reference_gradient(void)
{
    for (size_t run = 0; run < p.tile.runs; run++) {
        for (size_t at = p.starts[run], user = p.rows[run]; at < p.starts[run + 1]; at++) {
            size_t item = p.columns[at];
            double residual = residual_along(user, at, 0);
            p.other_users.bias[user] -= residual;
            p.other_items.bias[item] -= residual;
            for (int k = 0; k < p.rank; k++) {
                p.other_users.factors[user][k] -= residual * p.items.factors[item][k];
                p.other_items.factors[item][k] -= residual * p.users.factors[user][k];
            }
        }
    }
}

/* Unlike fmax, this lets a NaN through, to fail the test. */
static double worse(double a, double b)
{
    return a > b || isnan(a) ? a : b;
}

/* The padding counts too: it must stay zero. */
static double largest_difference(const side_rows *side)
{
    double largest = 0;
    for (size_t row = 0; row < ROWS; row++) {
        largest = worse(largest, fabs(side->terms[row].bias - side->bias[row]));
        for (size_t k = 0; k < p.stride; k++)
            largest = worse(largest, fabs(side->rows[row * p.stride + k] - side->factors[row][k]));
    }
    return largest;
}

static factor_block block_of(side_rows *side)
{
    return (factor_block){side->rows, side->terms, ROWS, p.stride};
}

static pass_sums run_kernel(const kernels *kernels, pass_kind kind)
{
    pass pass = step;
    pass.kind = kind;
    uint64_t mode = float_mode() & FLUSH_BITS;
    pass_sums sums =
        kernels->pass(&pass, &p.tile, (block_pair){block_of(&p.users), block_of(&p.items)},
                      (block_pair){block_of(&p.other_users), block_of(&p.other_items)});
    cr_assert_eq(float_mode() & FLUSH_BITS, mode);
    return sums;
}

static void check_line(const kernels *kernels)
{
    pass_sums sums = run_kernel(kernels, PASS_LINE);
    const double *s = sums.of;
    for (int i = -2; i <= 2; i++) {
        double t = i, expected = squares_along(t);
        double quartic = s[SUM_RR] - 2 * t * s[SUM_RA] + t * t * (s[SUM_AA] - 2 * s[SUM_RB]) +
                         2 * pow(t, 3) * s[SUM_AB] + pow(t, 4) * s[SUM_BB];
        cr_assert_float_eq(quartic, expected, 1e-5 * expected, "rank %d", p.rank);
    }
}

static void check_gradient(const kernels *kernels)
{
    double squares = run_kernel(kernels, PASS_GRADIENT).of[SUM_RR];
    cr_assert_float_eq(squares, squares_along(0), 1e-5 * squares, "rank %d", p.rank);
    reference_gradient();
    cr_assert_lt(worse(largest_difference(&p.other_users), largest_difference(&p.other_items)),
                 1e-4, "rank %d", p.rank);
}

static void check_descent(const kernels *kernels)
{
    double squares = run_kernel(kernels, PASS_DESCENT).of[SUM_RR], expected = reference_descent();
    cr_assert_float_eq(squares, expected, 1e-5 * expected, "rank %d", p.rank);
    cr_assert_lt(worse(largest_difference(&p.users), largest_difference(&p.items)), 1e-5, "rank %d",
                 p.rank);
}

static void check_variant(cofi_kernel variant)
{
    const kernels *kernels = kernels_get(variant);
    if (!kernels) {
        cr_skip_test("this processor lacks the %s kernel", cofi_kernel_names()[variant]);
        return;
    }
    const int ranks[] = {1, 2, 15, 16, 17, 32, 33, 50, 64, 100, 128, 257, 1024};
    const uint16_t users[] = {1, 3, ROWS};
    for (size_t i = 0; i < COUNT_OF(ranks) * COUNT_OF(users); i++) {
        make_problem(ranks[i / COUNT_OF(users)], i, users[i % COUNT_OF(users)]);
        double dot = 0;
        for (int k = 0; k < p.rank; k++)
            dot += p.users.factors[0][k] * p.items.factors[0][k];
        cr_assert_float_eq(kernels->dot(p.users.rows, p.items.rows, p.stride), dot, 1e-5);
        check_line(kernels);
        check_gradient(kernels);
        check_descent(kernels);
    }
}

Test(passes, baseline_matches_the_reference)
{
    check_variant(COFI_KERNEL_BASELINE);
}

Test(passes, avx2_matches_the_reference)
{
    check_variant(COFI_KERNEL_AVX2);
}

Test(passes, avx512_matches_the_reference)
{
    check_variant(COFI_KERNEL_AVX512);
}
