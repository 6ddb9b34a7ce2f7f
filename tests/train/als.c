#include "support/support.h"

SUITE(als);

Test(als, reports_the_true_cost_and_lowers_it_on_every_kernel)
{
    make_ratings("r.csv", 600, 300, 30000);
    const char *const options[] = {
        "--rank 3 --model plain --kernel baseline", "--rank 21 --model item-mean", "--rank 32",
        "--rank 70 --kernel baseline", "--rank 70 --lambda 3 --lambda-bias 0"};
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        succeed("cofi train r.csv -o m --force --solver als --epochs 6 %s > epochs.csv",
                options[i]);
        succeed("tail -n +2 epochs.csv | cut -d, -f5 | sort -crg");
        double reported = json_figure(
            succeed("tail -n 1 epochs.csv | sed 's/.*,/\"cost\": /; s/.*/{&}/'"), "cost");
        double measured =
            json_figure(succeed("cofi cost r.csv --init m --gradient g.csv --json"), "cost");
        cr_assert_float_eq(reported, measured, 1e-5 * measured, "%s", options[i]);
        if (strstr(options[i], "--rank 70"))
            continue;
        /* The items were fitted last, and exactly, so their gradient is zero. */
        succeed("awk -F, '$1 == \"item\" { for (i = 3; i <= NF; i++) if ($i ^ 2 > 1e-4) exit 1 }' "
                "g.csv");
    }
}

Test(als, fits_rows_with_fewer_ratings_than_factors_and_no_penalty)
{
    write_file("r.csv", "a,x,1\na,y,1e20\nb,x,0\nc,z,3\n");
    cr_assert_lt(json_figure(succeed("cofi train r.csv -o m -q --solver als --lambda 0 "
                                     "--lambda-bias 0 && cofi eval m r.csv --json"),
                             "rmse"),
                 1e16);
}

Test(als, gives_the_same_model_on_any_threads_and_budget_and_after_a_resume)
{
    make_ratings("r.csv", 60000, 20000, 400000);
    succeed("cofi train r.csv -o first --solver als --epochs 3 --threads 1");
    cofi_settings settings = cofi_train_defaults().settings;
    settings.solver = COFI_SOLVER_ALS;
    settings.epochs = 3;
    train_with_stops(settings, "--memory 26M");
    assert_digest("m", digest_of("first"));
}
