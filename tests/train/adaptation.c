#include "support/support.h"

SUITE(adaptation);

static const char fixed_penalties[] = "--lambda 8 --lambda-per-rating 0.03 --lambda-bias 3";

/* Half of a matrix of rank 3, with noise and with user biases of the given spreads. */
static void make_low_rank(double noise, double bias)
{
    enum { USER_COUNT = 400, ITEM_COUNT = 200, RANK = 3 };
    FILE *train = fopen("r.csv", "w"), *test = fopen("test.csv", "w");
    cr_assert(train && test);
    for (uint64_t pair = 0; pair < (uint64_t)USER_COUNT * ITEM_COUNT; pair++) {
        uint64_t user = pair / ITEM_COUNT, item = pair % ITEM_COUNT, lot = random_at(1, pair) % 20;
        double rating =
            noise * random_normal(random_at(2, pair)) + bias * random_normal(random_at(3, user));
        for (uint64_t k = 0; k < RANK; k++)
            rating += random_normal(random_at(4, user * RANK + k)) *
                      random_normal(random_at(5, item * RANK + k)) / sqrt(RANK);
        if (lot < 10)
            fprintf(lot ? train : test, "%d,%d,%.4f\n", (int)user, (int)item, rating);
    }
    fclose(train);
    fclose(test);
}

static cofi_settings settings_of(const char *model)
{
    cofi_info info;
    assert_ok(cofi_describe(model, &info, &error));
    return info.settings;
}

static bool share_penalties(cofi_settings a, cofi_settings b)
{
    return a.lambda == b.lambda && a.lambda_per_rating == b.lambda_per_rating &&
           a.lambda_bias == b.lambda_bias;
}

Test(adaptation, follows_the_noise)
{
    make_low_rank(0.05, 0);
    double fixed = test_rmse("%s", fixed_penalties), adapted = test_rmse("--seed 1");
    cr_assert(adapted < 0.07 && adapted < fixed / 2, "%g, and fixed %g", adapted, fixed);
    double quiet = settings_of("m").lambda;

    make_low_rank(1, 0);
    cr_assert_lt(test_rmse("--seed 1"), 1.08);
    cr_assert_gt(settings_of("m").lambda, 10 * quiet);
}

Test(adaptation, keeps_a_penalty_on_ratings_without_noise)
{
    make_low_rank(0, 0);
    cr_assert_lt(test_rmse("--epochs 100"), 0.02);
    cr_assert_gt(settings_of("m").lambda, 0.01);
}

Test(adaptation, follows_the_spread_of_the_biases)
{
    make_low_rank(1, 2);
    test_rmse("--seed 1");
    cr_assert_lt(settings_of("m").lambda_bias, 1);
    make_low_rank(1, 0);
    test_rmse("--seed 1");
    cr_assert_gt(settings_of("m").lambda_bias, 10);
}

Test(adaptation, suits_short_runs_and_does_not_overfit_in_long_ones)
{
    make_split(600, 300, 60000);
    double usual = test_rmse("--seed 1");
    cr_assert_lt(test_rmse("--epochs 5"), 1.015 * usual);
    cr_assert_lt(test_rmse("--epochs 300 --rank 128"), 1.01 * usual);
}

Test(adaptation, leaves_given_penalties_and_other_solvers_alone)
{
    make_ratings("r.csv", 300, 200, 9000);
    succeed("cofi train r.csv -o als --solver als --epochs 2 && "
            "cofi train r.csv -o bias --lambda-bias 3 && cofi train r.csv -o row --lambda 2");
    cr_assert(share_penalties(settings_of("bias"), settings_of("als")));
    cofi_settings given = {.lambda = 2, .lambda_bias = 3};
    cr_assert(share_penalties(settings_of("row"), given));
}

Test(adaptation, gives_the_same_model_after_stops)
{
    make_ratings("r.csv", 300, 200, 9000);
    succeed("cofi train r.csv -o undisturbed --threads 1");
    train_with_stops(cofi_train_defaults().settings, "--threads 3");
    assert_digest("m", digest_of("undisturbed"));
    cr_assert(share_penalties(settings_of("m"), settings_of("undisturbed")));
}

Test(adaptation, forgets_what_a_diverged_run_had_learned)
{
    make_ratings("r.csv", 300, 200, 9000);
    expect_failure("cofi train r.csv -o m --learning-rate 64", 0, "diverged");
    succeed("cofi train r.csv -o calm --learning-rate %.17g", settings_of("m").learning_rate);
    assert_digest("m", digest_of("calm"));
}

Test(adaptation, hands_its_last_penalties_to_a_warm_start_and_an_extension)
{
    make_ratings("r.csv", 300, 200, 9000);
    succeed("cofi train r.csv -o m && cofi train r.csv -o warm --init m");
    cofi_settings finished = settings_of("m");
    cr_assert(share_penalties(settings_of("warm"), finished));
    succeed("cofi resume m --epochs 30");
    cr_assert(share_penalties(settings_of("m"), finished));
}

Test(adaptation, a_short_run_that_is_extended_does_not_overfit)
{
    make_split(1000, 400, 40000);
    double direct = test_rmse("%s", ""), brief = test_rmse("--epochs 1");
    double extended =
        json_figure(succeed("cofi resume m --epochs 20 -q && cofi eval m test.csv --json"), "rmse");
    cr_assert(extended < brief && extended < 1.01 * direct, "%f %f %f", direct, brief, extended);
}
