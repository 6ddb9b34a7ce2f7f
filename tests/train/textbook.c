/* The classic table, and starting from given rows. */
#include "support/dense.h"

#include <stdlib.h>

SUITE(textbook);

#define TABLE SOURCE_FOLDER "/datasets/five-films.csv --wide"
#define FEATURES SOURCE_FOLDER "/datasets/five-films-features.csv"

static double predicted(const char *pair)
{
    return json_figure(succeed("printf 'user,item\\n%s\\n' | cofi predict m - --json", pair),
                       "prediction");
}

Test(textbook, fills_in_the_gaps_of_the_classic_table)
{
    const char *const solvers[] = {"cg", "als"};
    for (size_t i = 0; i < COUNT_OF(solvers); i++) {
        double cost = json_figure(
            succeed("cofi train " TABLE
                    " -o m --force --json --model item-mean --rank 2 --lambda 1 --solver %s",
                    solvers[i]),
            "cost");
        double gaps[] = {predicted("Bob,Romance forever"), predicted("Carol,Romance forever"),
                         predicted("Dave,Swords vs. karate"), predicted("Eve,Nonstop car chases")};
        cr_assert_float_eq(cost, 10.3458, 1e-4);
        cr_assert_float_eq(gaps[0], 4.502, 0.01);
        cr_assert_float_eq(gaps[1], 0.110, 0.01);
        cr_assert_float_eq(gaps[2], 3.328, 0.01);
        cr_assert_float_eq(gaps[3], 2.25, 1e-6, "a user without ratings gets the item's mean");
    }
}

/* Carol's normal equations, by hand: (X'X + I/10) theta = X'y. */
Test(textbook, learns_tastes_from_frozen_features_with_any_solver)
{
    double a = 0.81 + 0.9801 + 0.01 + 0.1, b = 0.1, d = 1 + 0.81 + 0.1, u = 0.5, v = 5 + 4.5;
    double expected = ((d * u - b * v) + 0.01 * (a * v - b * u)) / (a * d - b * b);
    const char *const solvers[] = {"usual", "cg --tolerance 1e-9", "gd --tolerance 1e-9",
                                   "sgd --epochs 3000"};
    for (size_t i = 0; i < COUNT_OF(solvers); i++) {
        succeed("cofi train " TABLE " -o m -q --force --init " FEATURES
                " --freeze items --model plain --lambda 0.1 --solver %s",
                solvers[i]);
        double found = predicted("Carol,Romance forever");
        cr_expect_float_eq(found, expected, i < 3 ? 1e-3 : 0.02, "%s", solvers[i]);
        assert_contains(succeed("cofi export m --format csv -o out -q && grep Nonstop "
                                "out/item_factors.csv"),
                        ",0.1,1\n");
    }
}

Test(textbook, frozen_users_stay_as_they_were)
{
    make_ratings("r.csv", 300, 200, 6000);
    succeed("cofi train r.csv -o first --rank 4 && head -n 5000 r.csv > part.csv");
    double before[] = {dense_load("first")->factors[USERS][9][3],
                       dense_load("first")->bias[USERS][9]};
    const char *const solvers[] = {"als", "sgd", "cg"};
    for (size_t i = 0; i < COUNT_OF(solvers); i++) {
        succeed("cofi train part.csv -o m --force --init first --freeze users --solver %s",
                solvers[i]);
        const dense_model *after = dense_load("m");
        cr_assert(after->factors[USERS][9][3] == before[0] && after->bias[USERS][9] == before[1],
                  "%s", solvers[i]);
    }
}

Test(textbook, a_warm_start_carries_on_and_survives_a_restart_and_a_resume)
{
    make_ratings("r.csv", 300, 200, 6000);
    double converged = json_figure(
        succeed("cofi train r.csv -o first --solver als --rank 6 --json | tail -n 1"), "cost");
    double again = json_figure(
        succeed("cofi train r.csv -o m --solver cg --init first --epochs 1 --json"), "cost");
    cr_assert_float_eq(again, converged, 1e-5 * converged);

    const outcome *diverged = run("cofi train r.csv -o m --force --init first --solver gd "
                                  "--learning-rate 50 --epochs 3 --json");
    assert_contains(diverged->err, "starting again");
    cr_assert_float_eq(json_figure(diverged->out, "cost"), converged, 1e-3 * converged);
    succeed("rm -r first && cofi resume m --epochs 5 && cofi verify m");
}

Test(textbook, given_rows_that_do_not_fit_are_refused)
{
    expect_failure("cofi train " TABLE " -o m --freeze items", 2, "needs --init");
    expect_failure("cofi train " TABLE " -o m --init " FEATURES " --rank 3", 2, "have 2 factors");
    expect_failure("cofi train " TABLE " -o m --init " FEATURES " --freeze users", 1,
                   "no rows of users");
    expect_failure("echo a,x,1 | cofi train - -o m --init " FEATURES, 1, "none of the ids");
    expect_failure("cofi cost " TABLE " --init " FEATURES, 1, "both X and Theta");
}
