/* The cost and its gradient against two independent computations. */
#include "support/dense.h"

#include <GraphBLAS.h>

SUITE(gradient);

static const double lambda = 1.5, lambda_per_rating = 0.02, lambda_bias = 2;
static double found[SIDES][DENSE_IDS][DENSE_RANK + 1]; /* the bias comes after the factors */

static bool keep_row(void *context, const cofi_gradient_row *row)
{
    (void)context;
    for (int k = 0; k <= row->rank; k++)
        found[row->is_item][id_number(row->id)][k] = k < row->rank ? row->factors[k] : row->bias;
    return true;
}

static double measure(const char *model)
{
    make_ratings("r.csv", 150, 90, 3000);
    succeed("sed -i '1~7s/,[0-9.]*$/,0/; 1s/.*/user,item,rating/' r.csv"); /* zeros are ratings */
    succeed("cofi train r.csv -o m --rank 5 --epochs 2 --init-std 0.5 --model %s", model);
    cofi_cost_options options = cofi_cost_defaults();
    options.lambda = lambda;
    options.lambda_per_rating = lambda_per_rating;
    options.lambda_bias = strcmp(model, "biased") == 0 ? lambda_bias : 0;
    options.on_gradient = keep_row;
    cofi_cost_result result;
    assert_ok(cofi_cost(&(cofi_input){"r.csv"}, "m", &options, &result, &error));
    return result.cost;
}

static double penalty_of(const dense_model *model, side side, size_t id)
{
    return lambda + lambda_per_rating * model->count[side][id];
}

static double penalties(const dense_model *model)
{
    double sum = 0;
    for (side side = USERS; side <= ITEMS; side++)
        for (size_t id = 0; id < DENSE_IDS; id++)
            sum += penalty_of(model, side, id) * dense_dot(model, side, id, side, id) +
                   lambda_bias * pow(model->bias[side][id], 2);
    return sum / 2;
}

#define assert_graph(call) cr_assert_eq(call, GrB_SUCCESS)

static GrB_Matrix new_matrix(size_t columns)
{
    GrB_Matrix matrix;
    assert_graph(GrB_Matrix_new(&matrix, GrB_FP64, DENSE_IDS, columns));
    return matrix;
}

static void check_side(const dense_model *model, side side, GrB_Matrix errors, GrB_Matrix other)
{
    GrB_Matrix product = new_matrix((size_t)model->rank);
    assert_graph(GrB_mxm(product, NULL, NULL, GrB_PLUS_TIMES_SEMIRING_FP64, errors, other,
                         side == USERS ? NULL : GrB_DESC_T0));
    for (size_t id = 0; id < DENSE_IDS; id++)
        for (size_t k = 0; model->has[side][id] && k < (size_t)model->rank; k++) {
            double expected = 0;
            assert_graph(GrB_Matrix_extractElement_FP64(&expected, product, id, k));
            expected += penalty_of(model, side, id) * model->factors[side][id][k];
            cr_assert_float_eq(found[side][id][k], expected, 1e-4);
        }
    GrB_Matrix_free(&product);
}

Test(gradient, agrees_with_a_masked_product_in_graphblas)
{
    double cost = measure("plain"), squares = 0;
    const dense_model *model = dense_load("m");
    assert_graph(GrB_init(GrB_BLOCKING));
    GrB_Matrix ratings = new_matrix(DENSE_IDS), errors = new_matrix(DENSE_IDS);
    GrB_Matrix rows[SIDES] = {new_matrix(5), new_matrix(5)};
    for (size_t id = 0; id < DENSE_IDS; id++) {
        for (size_t item = 0; item < DENSE_IDS; item++)
            if (!isnan(model->rating[id][item]))
                GrB_Matrix_setElement_FP64(ratings, model->rating[id][item], id, item);
        for (size_t k = 0; k < 5; k++) {
            GrB_Matrix_setElement_FP64(rows[USERS], model->factors[USERS][id][k], id, k);
            GrB_Matrix_setElement_FP64(rows[ITEMS], model->factors[ITEMS][id][k], id, k);
        }
    }
    /* The mask is structural, or ratings of zero would vanish. */
    assert_graph(GrB_mxm(errors, ratings, NULL, GrB_PLUS_TIMES_SEMIRING_FP64, rows[USERS],
                         rows[ITEMS], GrB_DESC_ST1));
    assert_graph(
        GrB_Matrix_eWiseMult_BinaryOp(errors, NULL, NULL, GrB_MINUS_FP64, errors, ratings, NULL));
    check_side(model, USERS, errors, rows[ITEMS]);
    check_side(model, ITEMS, errors, rows[USERS]);
    assert_graph(
        GrB_Matrix_eWiseMult_BinaryOp(errors, NULL, NULL, GrB_TIMES_FP64, errors, errors, NULL));
    assert_graph(GrB_Matrix_reduce_FP64(&squares, NULL, GrB_PLUS_MONOID_FP64, errors, NULL));
    cr_assert_float_eq(cost, squares / 2 + penalties(model), 1e-6 * cost);

    GrB_Matrix owned[] = {ratings, errors, rows[USERS], rows[ITEMS]};
    for (size_t i = 0; i < COUNT_OF(owned); i++)
        GrB_Matrix_free(&owned[i]);
    GrB_finalize();
}

static double cost_by_formula(const dense_model *model)
{
    double squares = 0;
    for (size_t user = 1; user <= 150; user++)
        for (size_t item = 1; item <= 90; item++)
            if (!isnan(model->rating[user][item]))
                squares += pow(dense_predict(model, user, item) - model->rating[user][item], 2);
    return squares / 2 + penalties(model);
}

Test(gradient, agrees_with_finite_differences)
{
    double cost = measure("biased"), step = 1e-4;
    dense_model *model = dense_load("m");
    cr_assert_float_eq(cost, cost_by_formula(model), 1e-6 * cost);
    for (side side = USERS; side <= ITEMS; side++)
        for (size_t id = 1; id <= 90; id += 7)
            for (int k = 0; k <= model->rank; k++) {
                double *value =
                    k < model->rank ? &model->factors[side][id][k] : &model->bias[side][id];
                *value += step;
                double above = cost_by_formula(model);
                *value -= 2 * step;
                double slope = (above - cost_by_formula(model)) / (2 * step);
                *value += step;
                cr_assert_float_eq(found[side][id][k], slope, 2e-4);
            }
}

Test(gradient, counts_rows_without_ratings_and_reads_an_exported_model)
{
    double whole = measure("biased");
    const char *options = "--lambda 1.5 --lambda-per-rating 0.02 --lambda-bias 2 --json";
    succeed("cofi export m --format mat -o m.mat && grep -v '^7,' r.csv > most.csv && grep '^7,' "
            "r.csv > one.csv");
    double from_file = json_figure(succeed("cofi cost r.csv --init m.mat %s", options), "cost");
    cr_assert_float_eq(from_file, whole, 1e-6 * whole);

    /* Each part has the whole of the penalty that does not go by rating. */
    double parts = json_figure(succeed("cofi cost most.csv --init m %s", options), "cost") +
                   json_figure(succeed("cofi cost one.csv --init m.mat %s", options), "cost");
    dense_model *model = dense_load("m");
    memset(model->count, 0, sizeof model->count);
    cr_assert_float_eq(parts, whole + penalties(model), 1e-6 * whole);
}
