#include "support/support.h"

SUITE(validation);

Test(validation, a_holdout_is_never_trained_on_and_stays_in_the_model)
{
    /* Noise can be memorised, but not predicted. */
    succeed("awk 'BEGIN { srand(1); for (i = 0; i < 6000; i++) print i %% 100 \",\" int(i / 100) "
            "\",\" rand() }' > r.csv");
    const char *const solvers[] = {"als --tolerance 0.01", "cg --epochs 100", "sgd --epochs 100"};
    for (size_t i = 0; i < COUNT_OF(solvers); i++) {
        const char *last = succeed("cofi train r.csv -o m --force --json --rank 60 --lambda 0.01 "
                                   "--holdout 0.2 --solver %s",
                                   solvers[i]);
        double held_out = json_figure(last, "validation_rmse");
        cr_assert(json_figure(last, "train_rmse") < 0.03 && held_out > 0.28, "%s", solvers[i]);
        const char *all = succeed("cofi eval m r.csv --json");
        cr_assert_eq(json_figure(all, "trained_on"), 6000);
        cr_assert_float_eq(pow(json_figure(all, "rmse") / held_out, 2), 0.2, 0.03);
    }
}

Test(validation, patience_keeps_the_best_epoch_through_stops)
{
    make_split(1500, 400, 40000);
    succeed("cofi train r.csv -o m --solver als --lambda 1 --validate test.csv --patience 2 --json "
            "> epochs");
    const char *info = succeed("cofi info m --json");
    int best = (int)json_figure(info, "best_epoch");
    cr_assert(json_figure(info, "complete") == 1 && json_figure(info, "epochs_done") == best + 2);
    succeed("cofi train r.csv -o short --solver als --lambda 1 --epochs %d", best);
    assert_digest("m", digest_of("short"));

    const cofi_solver solvers[] = {COFI_SOLVER_SGD, COFI_SOLVER_CG};
    for (size_t i = 0; i < COUNT_OF(solvers); i++) {
        succeed(
            "cofi train r.csv -o first --force --lambda 0.1 --holdout 0.1 --patience 3 --solver %s",
            cofi_solver_names()[solvers[i]]);
        cofi_settings settings = cofi_train_defaults().settings;
        settings.solver = solvers[i];
        settings.lambda = settings.holdout = 0.1;
        settings.patience = 3;
        train_with_stops(settings, "");
        assert_digest("m", digest_of("first"));
        cr_assert_lt(json_figure(succeed("cofi info m --json"), "epochs_done"), 20);
    }
}

Test(validation, needs_exactly_one_source)
{
    write_file("r.csv", "a,x,1\n");
    expect_failure("cofi train r.csv -o m --patience 2", 2, "needs --validate or --holdout");
    expect_failure("cofi train r.csv -o m --holdout 0.1 --validate r.csv", 2, "not both");
    expect_failure("cofi train r.csv -o m --holdout 10", 2, "such as 0.1");
    expect_failure("cofi train r.csv -o m --holdout 0.5", 1, "too few ratings");
}
