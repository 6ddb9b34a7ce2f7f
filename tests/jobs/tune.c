#include "support/support.h"

SUITE(tune);

Test(tune, prints_a_command_that_beats_defaults_which_do_not_suit)
{
    make_split(500, 200, 20000);
    succeed("mv r.csv \"it's.csv\" && cofi tune \"it's.csv\" --model plain --trials 12 --folds 3 "
            "--json > table");
    double best = json_figure(succeed("head -n 1 table"), "rmse");
    cr_assert_lt(best, json_figure(succeed("grep -v -e --rank table"), "rmse"));
    cr_assert_eq(json_figure(succeed("head -n 1 table"), "folds"), 3);
    cr_assert_eq(json_figure(succeed("cat table"), "folds"), 1, "weak settings are dropped early");

    succeed("cofi tune \"it's.csv\" --model plain --trials 12 --folds 3 2>&1 >/dev/null | sed -n "
            "'s/.*the best is: //p' | sh");
    double tuned = json_figure(succeed("cofi eval tuned.model test.csv --json"), "rmse");
    succeed("mv \"it's.csv\" r.csv");
    cr_assert_lt(tuned, test_rmse("--model plain"));
}

Test(tune, one_trial_is_the_mean_over_holdouts_that_do_not_overlap)
{
    make_ratings("r.csv", 300, 100, 6000);
    cofi_train_options train = cofi_train_defaults();
    train.force = true;
    train.settings.holdout = 0.25;
    double sum = 0;
    for (; train.settings.fold < 4; train.settings.fold++) {
        assert_ok(cofi_train(&(cofi_input){"r.csv"}, "m", &train, NULL, &error));
        sum += json_figure(succeed("cofi resume m --epochs 21 --json"), "validation_rmse");
    }
    double score = json_figure(succeed("cofi tune r.csv --trials 1 --folds 4 --json"), "rmse");
    cr_assert_float_eq(score, sum / 4, 0.003);
}

Test(tune, uses_the_metric_of_the_solver_on_any_threads)
{
    succeed("cofi synth --users 900 --items 300 --ratings 45000 | cut -d, -f1,2 > r.csv");
    const char *options = "--trials 4 --folds 2 --rank 8 --epochs 3 | cut -d, -f1-3";
    succeed("cofi tune r.csv --threads 1 %s > one && cofi tune r.csv --threads 3 %s | cmp - one",
            options, options);
    cr_assert_str_eq(succeed("head -n 1 one; ls -A cofi-*"), "ndcg,standard_error,folds\n");
    expect_failure("cofi tune r.csv --folds 1", 2, "--folds must be");
}

Test(tune, keeps_the_settings_in_a_command_with_many_inputs)
{
    make_ratings("r.csv", 100, 50, 1000);
    succeed("tail -n +2 r.csv | split -l 10 - one-part-of-the-ratings-");
    assert_contains(succeed("cofi tune one-part-* --trials 1 --folds 2 --rank 3"),
                    "cofi train INPUT... --rank 3 -o tuned.model");
}

Test(tune, says_that_its_output_is_no_model)
{
    make_ratings("r.csv", 30, 20, 300);
    expect_failure("cofi tune r.csv --trials 1 -o tuned", 0, "tuned gets the table of trials");
    expect_failure("mkdir m && cofi tune r.csv -o m", 1,
                   "m is a folder, and this result is a file");
}
