#include "support/support.h"

SUITE(full_batch);

static double final_cost(const char *options)
{
    return json_figure(succeed("cofi train r.csv -o m --force --json %s | tail -n 1", options),
                       "cost");
}

static double gradient_norm(void)
{
    return json_figure(succeed("cofi cost r.csv --init m --json"), "gradient_norm");
}

/* With every pair rated, the minimum shrinks the matrix's one singular value by lambda. */
Test(full_batch, reaches_the_known_minimum_of_a_rank_one_matrix)
{
    write_file("r.csv", "a,x,3\na,y,4\nb,x,6\nb,y,8\n");
    double singular = sqrt(5) * 5, lambda = 2, least = lambda * singular - lambda * lambda / 2;
    const char *const solvers[] = {"cg", "als", "gd", "gd --learning-rate 0.02",
                                   "gd --learning-rate 50"};
    for (size_t i = 0; i < COUNT_OF(solvers); i++) {
        char options[128];
        snprintf(options, sizeof options,
                 "--model plain --rank 3 --lambda 2 --tolerance 0 --solver %s", solvers[i]);
        cr_expect_float_eq(final_cost(options), least, 1e-4, "%s", solvers[i]);
    }
}

Test(full_batch, cg_converges_in_fewer_epochs_than_gd_and_below_sgd)
{
    make_ratings("r.csv", 600, 300, 40000);
    double by_sgd = json_figure(
        succeed("cofi train r.csv -o m -q --lambda-bias 3 && cofi cost r.csv --init m --json"),
        "cost");
    double by_gd = final_cost("--solver gd --epochs 30");
    cr_assert_lt(final_cost("--solver cg --epochs 30"), by_gd);

    double by_cg = final_cost("--solver cg");
    cr_assert_lt(by_cg, by_sgd);
    cr_assert_float_eq(json_figure(succeed("cofi cost r.csv --init m --json"), "cost"), by_cg,
                       1e-6 * by_cg);
    const char *info = succeed("cofi info m --json");
    cr_assert(json_figure(info, "complete") == 1 && json_figure(info, "epochs_done") < 200);

    double near_minimum = gradient_norm();
    final_cost("--solver cg --epochs 2");
    cr_assert_lt(near_minimum, gradient_norm() / 20);
}

Test(full_batch, gives_the_same_model_on_any_threads_and_after_a_resume)
{
    make_ratings("r.csv", 40000, 9000, 200000);
    succeed("cofi train r.csv -o first --solver cg --epochs 5 --threads 1");
    cofi_settings settings = cofi_train_defaults().settings;
    settings.solver = COFI_SOLVER_CG;
    settings.epochs = 5;
    train_with_stops(settings, "--memory 21M");
    assert_digest("m", digest_of("first"));
    succeed("cofi resume m --epochs 7");
}

Test(full_batch, does_not_take_the_starting_saddle_for_a_minimum)
{
    make_ratings("r.csv", 200, 100, 4000);
    double usual = final_cost("--solver cg --model plain --rank 4 --lambda 5");
    cr_assert_lt(final_cost("--solver cg --model plain --rank 4 --lambda 5 --init-std 1e-6"),
                 1.02 * usual);
    usual = final_cost("--solver als --model item-mean --rank 4 --lambda 5");
    cr_assert_lt(final_cost("--solver als --model item-mean --rank 4 --lambda 5 --init-std 1e-5"),
                 1.02 * usual);
}

Test(full_batch, options_that_a_solver_would_ignore_are_errors)
{
    expect_failure("cofi train r.csv -o m --solver cg --learning-rate 1", 2, "no --learning-rate");
    expect_failure("cofi train r.csv -o m --solver gd --schedule constant", 2, "for sgd");
    expect_failure("cofi train r.csv -o m --solver sgd --tolerance 0.1", 2, "for gd, cg and als");
    expect_failure("cofi train r.csv -o m --device-memory 1G", 2, "--device cuda");
}
