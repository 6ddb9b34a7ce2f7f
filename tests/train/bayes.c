#include "support/support.h"

SUITE(bayes);

Test(bayes, beats_sgd_and_learns_the_noise)
{
    make_split(2000, 700, 200000);
    double by_sgd = test_rmse("--rank 16"), sampled = test_rmse("--rank 16 --solver bayes");
    cr_assert_lt(sampled, by_sgd);
    double noise = json_figure(succeed("cofi info m --json"), "noise");
    cr_assert(noise < sampled && noise > 0.8 * sampled, "%f", noise);

    succeed("cofi resume m --epochs 70");
    cr_assert_lt(json_figure(succeed("cofi eval m test.csv --json"), "rmse"), 1.001 * sampled);
}

Test(bayes, gives_the_same_model_on_any_threads_and_budget_and_after_a_resume)
{
    make_ratings("r.csv", 40000, 9000, 200000);
    succeed("cofi train r.csv -o first --solver bayes --epochs 6 --rank 20 --threads 1");
    cofi_settings settings = cofi_train_defaults().settings;
    settings.solver = COFI_SOLVER_BAYES;
    settings.epochs = 6;
    settings.rank = 20;
    train_with_stops(settings, "--memory 30M");
    assert_digest("m", digest_of("first"));
}

Test(bayes, scales_with_the_ratings_and_stays_finite_on_next_to_nothing)
{
    make_split(300, 200, 9000);
    double usual = test_rmse("--solver bayes --epochs 15");
    succeed("sed -i '/[0-9]$/s/$/e-12/' r.csv test.csv");
    double scaled = test_rmse("--solver bayes --epochs 15");
    cr_assert_float_eq(scaled * 1e12, usual, 0.01 * usual);
    cr_assert_lt(
        json_figure(
            succeed("printf 'a,x,1\\nb,y,1\\n' > one.csv && cofi train one.csv -o m --force -q "
                    "--solver bayes && "
                    "cofi recommend m --ratings one.csv -o lists && cofi eval m one.csv --json"),
            "rmse"),
        1e-6);
}

Test(bayes, takes_in_new_users_by_folding_and_by_an_update)
{
    make_split(800, 300, 50000);
    succeed("grep '^[0-9]*7,' test.csv > theirs.csv && grep '^[0-9]*7,' r.csv > new.csv && grep -v "
            "'^[0-9]*7,' r.csv > old.csv");
    succeed("cofi train r.csv -o whole --solver bayes --rank 16 && cofi train old.csv -o m "
            "--solver bayes --rank 16 && cofi update m new.csv -o next");
    double whole = json_figure(succeed("cofi eval whole theirs.csv --json"), "rmse");
    double folded =
        json_figure(succeed("cofi recommend m --ratings new.csv --by rating -n 300 | awk -F, 'NR "
                            "== FNR { score[$1, $3] = $4; next } "
                            "($1, $2) in score { sum += (score[$1, $2] - $3) ^ 2; n++ } END { "
                            "printf \"{\\\"rmse\\\": %%f}\", sqrt(sum / n) }' - theirs.csv"),
                    "rmse");
    cr_assert_lt(folded, 1.02 * whole);
    cr_assert_lt(json_figure(succeed("cofi eval next theirs.csv --json"), "rmse"), 1.01 * whole);
}

Test(bayes, learns_from_an_update_of_one_epoch)
{
    make_ratings("r.csv", 300, 100, 6000);
    succeed("cofi train r.csv -o m --solver bayes && seq 40 | sed 's/.*/new,&,0.5/' > new.csv && "
            "cofi update m new.csv -o n --epochs 1");
    succeed("cofi eval n new.csv --require rmse\\<$(cofi eval m new.csv | awk -F, 'END { print $3 "
            "- 0.2 }')");
}

Test(bayes, refuses_what_it_would_ignore)
{
    expect_failure("cofi train r.csv -o m --solver bayes --lambda 3", 2, "its own penalties");
    expect_failure("cofi train r.csv -o m --solver bayes --model plain", 2, "only --model biased");
    expect_failure("cofi train r.csv -o m --solver bayes --holdout 0.1 --patience 2", 2,
                   "no --patience");
}
