#include "support/support.h"

#include "model/model.h"

SUITE(update);

/* Trains m on old.csv. The rows of r.csv that meet the awk condition are left for new.csv. */
static void hold_back(const char *condition, const char *options)
{
    make_split(1500, 400, 90000);
    succeed("awk -F, 'NR > 1 { print > (%s ? \"new.csv\" : \"old.csv\") }' r.csv && "
            "cofi train old.csv -o m --force %s",
            condition, options);
}

static double rmse_of(const char *model, const char *test)
{
    return json_figure(succeed("cofi eval %s %s --json", model, test), "rmse");
}

static cofi_settings settings_of(const char *model)
{
    cofi_info info;
    assert_ok(cofi_describe(model, &info, &error));
    return info.settings;
}

typedef struct {
    side side;
    const char *id;
    float factors[2], bias;
    bool is_found;
} wanted_row;

static bool match_row(void *context, side side, cofi_text id, const float *factors, float bias,
                      cofi_error *unused)
{
    (void)unused;
    wanted_row *row = context;
    if (side == row->side && id.size == strlen(row->id) && memcmp(id.bytes, row->id, id.size) == 0)
        *row = (wanted_row){side, row->id, {factors[0], factors[1]}, bias, true};
    return true;
}

static wanted_row row_in(const char *path, side side, const char *id)
{
    wanted_row row = {side, id};
    cofi_model *model;
    assert_ok(cofi_model_open(path, NULL, &model, &error));
    assert_done(model_each_row(model, match_row, &row, &error));
    cofi_model_close(model);
    cr_assert(row.is_found);
    return row;
}

Test(update, learns_new_users_about_as_well_as_retraining_with_each_solver)
{
    static const char *const options[] = {"--rank 8", "--rank 4 --solver als --epochs 30",
                                          "--rank 4 --solver cg --epochs 60",
                                          "--rank 8 --model item-mean"};
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        hold_back("$1 % 25 == 0", options[i]);
        digest before = digest_of("m");
        succeed("awk -F, 'NR > 1 && $1 %% 25 == 0' test.csv > theirs.csv && "
                "cofi update m new.csv -o next --force && cofi train r.csv -o again --force %s",
                options[i]);
        cr_assert_lt(rmse_of("next", "test.csv"), 1.005 * rmse_of("again", "test.csv"), "%s",
                     options[i]);
        cr_assert_lt(rmse_of("next", "theirs.csv"), 1.02 * rmse_of("again", "theirs.csv"), "%s",
                     options[i]);
        cr_assert_lt(settings_of("next").epochs, settings_of("m").epochs);
        assert_digest("m", before);
    }
}

Test(update, neither_drifts_nor_decays_along_a_chain)
{
    hold_back("NR % 5 == 0", "--rank 8");
    cofi_settings first = settings_of("m");
    succeed("split -n r/20 new.csv part- && cofi train r.csv -o again --rank 8 && "
            "for part in part-*; do cofi update m $part -o m --force || exit 1; done");
    cr_assert_lt(rmse_of("m", "test.csv"), 1.005 * rmse_of("again", "test.csv"));
    cofi_settings last = settings_of("m");
    cr_assert(last.learning_rate == first.learning_rate && last.lambda == first.lambda);
    cr_assert_eq(last.epochs, 4);

    make_ratings("many.csv", 6000, 1000, 800000);
    succeed("cofi update m many.csv -o m --force");
    cr_assert_geq(settings_of("m").epochs, first.epochs - 1);
}

Test(update, matches_retraining_after_the_data_grows_tenfold)
{
    hold_back("NR % 10", "--rank 8");
    succeed("cofi update m new.csv -o next && cofi train r.csv -o again --rank 8");
    cr_assert_lt(rmse_of("next", "test.csv"), 1.01 * rmse_of("again", "test.csv"));
}

Test(update, carries_rows_that_far_exceed_the_budget)
{
    make_ratings("r.csv", 60000, 3000, 120000);
    succeed("cofi train r.csv -o m --rank 160 --epochs 1 && echo 5 > gone && "
            "cofi update m --remove-users gone -o tight --memory 60M && "
            "cofi update m --remove-users gone -o roomy --memory 4G");
    assert_digest("tight", digest_of("roomy"));
}

Test(update, keeps_a_frozen_side_frozen)
{
    write_file("features.csv", "x,1,0.5\ny,0.25,1\n");
    write_file("old.csv", "a,x,5\na,y,1\nb,x,2\n");
    write_file("new.csv", "c,x,1\nc,y,5\nc,z,3\n");
    for (int i = 0; i < 2; i++) {
        succeed("cofi train old.csv -o m --force --init features.csv --freeze items --solver %s && "
                "cofi update m new.csv -o next --force",
                i ? "sgd" : "als");
        wanted_row x = row_in("next", ITEMS, "x"), z = row_in("next", ITEMS, "z");
        cr_assert(x.factors[0] == 1 && x.factors[1] == 0.5F && x.bias == 0);
        cr_assert(z.factors[0] == 0 && z.factors[1] == 0);
        cr_assert_gt(row_in("next", USERS, "c").factors[1], 0);
    }
}

Test(update, forgets_a_row_whose_ratings_were_all_erased)
{
    write_file("old.csv", "a,x,5\nb,x,1\nb,y,2\n");
    cofi_update_options options = cofi_update_defaults();
    options.remove_items = (cofi_ids){&(cofi_text){"x", 1}, 1};
    succeed("cofi train old.csv -o m");
    cofi_model *model;
    assert_ok(cofi_update("m", NULL, "next", &options, &model, &error));
    cr_assert_eq(model->store->record.info.items, 1);
    cofi_model_close(model);
    wanted_row a = row_in("next", USERS, "a");
    cr_assert(a.factors[0] == 0 && a.bias == 0 && row_in("m", USERS, "a").bias > 0);
}

Test(update, changes_nothing_when_it_is_repeated)
{
    hold_back("NR % 50 == 0", "--rank 4");
    succeed("echo 7 > gone");
    static const char *const commands[] = {
        "cofi update m new.csv -o next --duplicates sum",
        "cofi update m - -o piped --epochs 2 < new.csv",
        "cofi update m old.csv -o copy",
        "cofi update m new.csv --remove-users gone -o m --force --duplicates sum",
    };
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        succeed("%s && cat */manifest.json > before && %s && cat */manifest.json | cmp - before",
                commands[i], commands[i]);
    cr_assert_eq(settings_of("piped").epochs, 2);
    succeed("cofi verify copy && cofi resume copy --epochs 21");
}

Test(update, replaces_only_with_force)
{
    hold_back("NR % 50 == 0", "--rank 4");
    succeed("cofi update m new.csv -o next");
    digest first = digest_of("next");
    expect_failure("cofi update m new.csv -o m", 1, "--force");
    expect_failure("cofi update m test.csv -o next", 1, "another update of m");
    expect_failure("cofi update m new.csv -o next --epochs 9", 1, "another update of m");
    assert_digest("next", first);
    succeed("cofi update m test.csv -o next --force");
    cr_assert_not(has_digest("next", first));
}

static void stop_midway(const char *next)
{
    cofi_update_options options = cofi_update_defaults();
    options.force = true;
    options.run.runtime.on_progress = stop_at_once;
    cr_assert_eq(cofi_update("m", &(cofi_input){"new.csv"}, next, &options, NULL, &error),
                 COFI_CANCELLED);
}

Test(update, is_finished_by_resume_or_by_repeating_it)
{
    hold_back("NR % 50 == 0", "--rank 4");
    succeed("cofi update m new.csv -o whole");
    digest before = digest_of("m"), expected = digest_of("whole");
    stop_midway("a");
    stop_midway("b");
    expect_failure("cofi update a test.csv -o c", 1, "a is unfinished");
    succeed("cofi resume a && cofi update m new.csv -o b");
    assert_digest("a", expected);
    assert_digest("b", expected);

    stop_midway("m");
    assert_digest("m", before);
    succeed("cofi eval m test.csv && cofi update m new.csv -o m --force");
    assert_digest("m", expected);
}

Test(update, says_what_is_wrong_with_a_request)
{
    write_file("old.csv", "a,x,5\nb,x,1\n");
    succeed("cofi train old.csv -o m && cofi convert old.csv -o data");
    expect_failure("cofi update m -o next", 2, "an update needs ratings");
    expect_failure("cofi update data old.csv -o next", 1, "not a model");
    expect_failure("cofi update m --remove-users absent -o next", 1, "cannot open absent");
    expect_failure("printf 'c,x,1\\nc,y,five\\n' | cofi update m - -o next", 1, "standard input:2");
    succeed("test ! -e next");
}

Test(update, a_repeat_does_not_claim_to_have_saved)
{
    hold_back("NR % 50 == 0", "--rank 4");
    expect_failure("cofi update m new.csv -o next", 0, "saved next");
    expect_failure("cofi update m new.csv -o next", 0, "next already had these");
    cr_assert_not(strstr(run("cofi update next new.csv -o next --force")->err, "saved"));
}
