#include "support/support.h"

SUITE(sgd);

Test(sgd, learns_more_than_biases_at_any_rank_and_on_any_kernel)
{
    make_split(600, 300, 60000);
    double biases_alone = test_rmse("--lambda 1e9"), usual = test_rmse("--seed 1");
    cr_assert_lt(usual, 0.95 * biases_alone);
    cr_assert_float_eq(test_rmse("--kernel baseline"), usual, 1e-4);
    cr_assert_lt(test_rmse("--rank 1"), 0.98 * biases_alone);
    cr_assert_lt(test_rmse("--rank 1024"), 0.95 * biases_alone);
    cr_assert_lt(test_rmse("--model plain --epochs 40"), 0.98 * biases_alone);
    cr_assert_lt(test_rmse("--schedule constant"), 0.98 * biases_alone);
}

Test(sgd, needs_no_tuning_for_the_scale_of_the_ratings)
{
    make_split(600, 300, 60000);
    double usual = test_rmse("--seed 1");
    const double factors[] = {1e-20, 1e40};
    double scale = 1;
    for (size_t i = 0; i < COUNT_OF(factors); i++) {
        scale *= factors[i];
        succeed("for f in r test; do awk -F, '{ print $1 \",\" $2 \",\" $3 * %g }' $f.csv > t && "
                "mv t $f.csv; done",
                factors[i]);
        cr_assert_float_eq(test_rmse("--seed 1") / scale, usual, 1e-4);
    }
}

Test(sgd, gives_the_same_model_on_any_threads_and_budget)
{
    make_ratings("r.csv", 150000, 20000, 500000);
    succeed("cofi convert r.csv -o data && cofi train data -o first --epochs 2 --threads 1");
    const char *const ways[] = {"data --threads 2", "data --threads 7", "data --memory 23M",
                                "data --memory 30M --checkpoint-every 1e-9",
                                "r.csv --validate r.csv"};
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        succeed("cofi train %s -o m --force --epochs 2", ways[i]);
        assert_digest("m", digest_of("first"));
    }
    succeed("cofi train data -o m --force --epochs 2 --seed 2");
    cr_assert_not(has_digest("m", digest_of("first")));
}

Test(sgd, predicts_the_one_rating_of_data_without_spread)
{
    write_file("r.csv", "a,x,1\nb,y,1\na,y,1\n");
    expect_failure("cofi train r.csv -o m --values ratings", 0, "implicit");
    cr_assert_str_eq(succeed("echo b,x | cofi predict m -"),
                     "user,item,prediction\nb,x,1.000000\n");
}

Test(sgd, backs_off_when_it_diverges)
{
    write_file("r.csv", "a,x,1\na,y,1000000\nb,x,0\n");
    expect_failure("cofi train r.csv -o m --learning-rate 10 --checkpoint-every 0", 0, "diverged");
    cr_assert_lt(json_figure(succeed("cofi eval m r.csv --json"), "rmse"), 1e6);
    cr_assert_lt(json_figure(succeed("cofi info m --json"), "learning_rate"), 10);

    make_split(600, 300, 60000);
    cr_assert_lt(test_rmse("--learning-rate 1000 --rank 5"), 1);
}

Test(sgd, saves_nothing_when_no_rate_helps)
{
    write_file("r.csv", "a,x,1\na,y,5\nb,x,0\n");
    expect_failure("cofi train r.csv -o m --init-std 1e30 --checkpoint-every 0", 1, "diverges");
    expect_failure("cofi predict m r.csv", 1, "no checkpoint");
}

Test(sgd, sets_one_lambda_to_zero_when_only_the_other_is_given)
{
    write_file("r.csv", "a,x,1\na,y,5\n");
    const char *info = succeed("cofi train r.csv -o m --lambda 2 -q && cofi info m --json");
    cr_assert(json_figure(info, "lambda") == 2 && json_figure(info, "lambda_per_rating") == 0);
    info = succeed("cofi train r.csv -o n --lambda-per-rating 0.5 -q && cofi info n --json");
    cr_assert(json_figure(info, "lambda") == 0 && json_figure(info, "lambda_per_rating") == 0.5);
}

Test(sgd, takes_enough_epochs_to_converge_on_a_few_ratings)
{
    const char *cost =
        succeed("cp " SOURCE_FOLDER "/datasets/five-films.csv r.csv && "
                "cofi train r.csv --wide --model item-mean --rank 2 --lambda 1 -o m -q && "
                "cofi cost r.csv --wide --init m --json");
    cr_assert_float_eq(json_figure(cost, "cost"), 10.3458, 0.01);
}
