#include "support/dense.h"

SUITE(losses);

static double figure_of(const char *options, const char *key)
{
    return json_figure(
        succeed("cofi train r.csv -o m --force -q %s && cofi eval m test.csv --json", options),
        key);
}

Test(losses, absolute_shrugs_off_outliers)
{
    make_split(600, 200, 30000);
    succeed(
        "awk -F, -v OFS=, 'NR %% 20 == 0 { $3 = 9.5 } 1' r.csv > wild.csv && mv wild.csv r.csv");
    double squared = figure_of("", "mae");
    cr_assert_lt(figure_of("--loss absolute", "mae"), 0.97 * squared);
}

Test(losses, logistic_predicts_the_same_chances_from_either_coding)
{
    make_split(600, 200, 30000);
    expect_failure("cofi train r.csv -o m --loss logistic", 1, "likes and dislikes");
    double losses[2];
    for (int i = 0; i < 2; i++) {
        succeed("sed -i -E '%s' r.csv test.csv",
                i ? "s/,0$/,-1/" : "s/,[0-3]([.][05])?$/,0/; s/,[45]([.][05])?$/,1/");
        losses[i] = figure_of("--loss logistic", "log_loss");
        succeed("cofi eval m test.csv --require 'log_loss<bias_log_loss,accuracy>0.65'");
        succeed("cofi predict m test.csv | awk -F, 'NR > 1 && !($3 > 0 && $3 < 1) { exit 1 }'");
    }
    cr_assert_float_eq(losses[0], losses[1], 1e-5);
    assert_contains(succeed("cofi train r.csv -o warm -q --init m && cofi info warm"),
                    ",logistic,");
    expect_failure("echo 1,1,5 | cofi eval m -", 1, "off the scale");
    expect_failure("echo 1,5 | cofi recommend m --ratings -", 1, "off the scale");
}

/* Folding in minimises what training does, so the two agree on a user of the training set. */
Test(losses, fold_in_follows_each)
{
    make_ratings("stars.csv", 300, 100, 15000);
    const char *const options[] = {"--loss absolute", "--nonnegative", "--loss logistic"};
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        succeed("awk -F, -v OFS=, 'NR > 1 { if (%d) $3 = $3 > 3; print }' stars.csv > r.csv",
                i == 2);
        succeed("cofi train r.csv -o m --force --rank 4 --epochs 300 --lambda 3 %s", options[i]);
        succeed("cofi recommend m --all --by rating -n 100 > trained && cofi recommend m --ratings "
                "r.csv --by rating -n 100 > folded");
        double apart = json_figure(
            succeed("awk -F, 'NR == FNR { s[$1, $3] = $4; next } { d += (s[$1, $3] - $4) ^ 2 } "
                    "END { printf \"{\\\"apart\\\": %%f}\", sqrt(d / FNR) }' trained folded"),
            "apart");
        cr_expect_lt(apart, i == 0 ? 0.06 : 0.02, "%s: %f", options[i], apart);
    }
}

Test(losses, nonnegative_factors_stay_so_and_still_learn)
{
    make_split(600, 200, 40000);
    double rmse = figure_of("--nonnegative", "rmse");
    cr_assert_lt(rmse, json_figure(succeed("cofi eval m test.csv --json"), "bias_rmse"));
    const dense_model *model = dense_load("m");
    double least = 0;
    for (size_t id = 0; id < DENSE_IDS; id++)
        for (int k = 0; k < model->rank; k++)
            least = fmin(least, fmin(model->factors[USERS][id][k], model->factors[ITEMS][id][k]));
    cr_assert_eq(least, 0);
    expect_failure("cofi train r.csv -o n --solver als --nonnegative", 2, "for sgd");
}
