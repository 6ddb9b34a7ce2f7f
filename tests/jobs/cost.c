#include "support/support.h"

SUITE(cost);

/* Without a penalty, the cost is the squared error, and a bias's derivative its summed errors. */
Test(cost, agrees_with_the_predictions_on_ratings_of_another_grid)
{
    make_split(3000, 900, 60000);
    succeed("cofi train r.csv -o m --model plain --rank 5 -q && echo stranger,1,4 >> test.csv");
    const char *metrics = succeed("cofi eval m test.csv --json");
    double squares = pow(json_figure(metrics, "rmse"), 2) * json_figure(metrics, "ratings");
    double cost = json_figure(succeed("cofi cost test.csv --init m --lambda 0 --json"), "cost");
    cr_assert_float_eq(cost, squares / 2, 1e-6 * cost);
    cr_assert_str_eq(succeed("ls -A cofi-*"), "");
}

/* The derivative by lambda is |P|^2 / 2, and the gradient's is P, so the two must agree. */
Test(cost, writes_a_gradient_that_holds_the_penalty)
{
    make_ratings("r.csv", 300, 200, 5000);
    succeed("cofi train r.csv -o m --rank 3 -q");
    double costs[2], norm = 0;
    for (int lambda = 0; lambda < 2; lambda++) {
        const char *result = succeed(
            "cofi cost r.csv --init m --lambda %d --lambda-bias %d --gradient %d.csv --json",
            100 * lambda, 100 * lambda, lambda);
        costs[lambda] = json_figure(result, "cost");
        norm = json_figure(result, "gradient_norm");
    }
    cr_assert_str_eq(succeed("head -n 1 1.csv; wc -l < 1.csv"),
                     "side,id,bias,factor_1,factor_2,factor_3\n501\n");
    const char *sums =
        succeed("paste -d, 0.csv 1.csv | awk -F, 'NR > 1 { for (i = 3; i <= 6; i++) { p += ($(i + "
                "6) - $i) ^ 2; g += $(i + 6) ^ 2 } } "
                "END { printf \"{\\\"penalty\\\": %%f, \\\"norm\\\": %%f}\", p / 200, sqrt(g) }'");
    cr_assert_float_eq(json_figure(sums, "penalty"), costs[1] - costs[0], 1e-5 * costs[1]);
    cr_assert_float_eq(json_figure(sums, "norm"), norm, 1e-5 * norm);
}
