#include "support/support.h"

#include <signal.h>
#include <stdlib.h>

SUITE(resume);

Test(resume, carries_on_from_the_middle_of_an_epoch_in_a_moved_folder)
{
    /* More tiles than one stretch takes. */
    make_ratings("r.csv", 600000, 500000, 700000);
    const char *log = succeed("cofi train r.csv -o undisturbed --rank 4 --epochs 2 --json");
    double train_rmse = json_figure(log, "train_rmse");
    cofi_train_options options = cofi_train_defaults();
    options.settings.rank = 4;
    options.settings.epochs = 2;
    options.run.runtime.threads = 1;
    options.run.runtime.on_progress = stop_at_once;
    cr_assert_eq(cofi_train(&(cofi_input){"r.csv"}, "m", &options, NULL, &error), COFI_CANCELLED);
    assert_contains(error.message, "0 of 2 epochs");
    cr_assert_eq(cofi_resume("m", 0, &options.run, NULL, &error), COFI_CANCELLED);
    cr_assert_eq(cofi_resume("m", 0, &options.run, NULL, &error), COFI_CANCELLED);

    log = succeed("rm r.csv && mv m moved && cofi resume moved --json --memory 48M");
    cr_assert_eq(json_figure(log, "train_rmse"), train_rmse);
    assert_digest("moved", digest_of("undisturbed"));
}

Test(resume, follows_a_signal_and_queries_work_meanwhile)
{
    make_ratings("r.csv", 300, 200, 9000);
    const int signals[] = {SIGINT, SIGTERM};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        succeed("rm -rf m");
        pid_t training = start(
            "exec cofi train r.csv -o m --epochs 1000000 --checkpoint-every 0.01 --threads 1 -q");
        await("cofi eval m r.csv");
        succeed("for i in $(seq 20); do cofi predict m r.csv -o p && cofi verify m || exit; done");
        expect_failure("cofi resume m", 1, "being written by another process");
        kill(training, signals[i]);
        const outcome *stopped = finish(training);
        cr_assert_eq(stopped->status, 128 + signals[i]);
        assert_contains(stopped->err, "cofi resume m");
        cr_assert_eq(json_figure(succeed("cofi info m --json"), "complete"), 0);
        expect_failure("cofi train r.csv -o m", 1, "cofi resume m");
    }
}

Test(resume, extends_a_finished_run_with_its_validation)
{
    make_ratings("r.csv", 300, 200, 9000);
    double before =
        json_figure(succeed("cofi train r.csv -o m --epochs 3 --lambda 2 --validate r.csv --json"),
                    "validation_rmse");
    digest finished = digest_of("m");
    expect_failure("cofi resume m", 0, "has finished, after 3 epochs");
    expect_failure("cofi resume m --epochs 2", 2, "new total");
    assert_digest("m", finished);

    const char *log = succeed("cp -r m twin && rm r.csv && cofi resume m --epochs 9 --json");
    cr_assert(strncmp(log, "{\"epoch\": 4,", 12) == 0 && json_figure(log, "epoch") == 9);
    cr_assert_lt(json_figure(log, "validation_rmse"), before);
    succeed("cofi resume twin --epochs 9 --threads 3");
    assert_digest("twin", digest_of("m"));
    cr_assert_str_eq(succeed("ls m | grep -c factors"), "1\n");
}

Test(resume, shows_the_old_model_until_a_forced_run_is_complete)
{
    make_ratings("r.csv", 300, 200, 9000);
    succeed("cofi train r.csv -o m --seed 2 && cofi train r.csv -o new");
    digest old = digest_of("m");
    cofi_train_options options = cofi_train_defaults();
    options.force = true;
    options.run.runtime.on_progress = stop_at_once;
    cr_assert_eq(cofi_train(&(cofi_input){"r.csv"}, "m", &options, NULL, &error), COFI_CANCELLED);
    assert_digest("m", old);
    cr_assert(json_figure(succeed("cofi info m --json"), "being_replaced"));
    succeed("cofi resume m");
    assert_digest("m", digest_of("new"));
    cr_assert_str_eq(succeed("ls m | wc -l"), "7\n");
}

Test(resume, keeps_the_interval_between_checkpoints)
{
    make_ratings("r.csv", 50, 20, 300);
    succeed("cofi train r.csv -o m -q --epochs 2 --checkpoint-every 0");
    const char *commits =
        run("FAULT='log 0' cofi-faulty resume m -q --epochs 12 2>&1 | grep -c ^rename")->out;
    cr_assert_geq(strtol(commits, NULL, 10), 10);
}
