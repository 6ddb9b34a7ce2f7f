/* Ratings that come after a model was trained: read as its own were, and never lost. */
#include "support/support.h"

SUITE(later_input);

static void train_stars(const char *options)
{
    make_ratings("r.csv", 200, 100, 3000);
    succeed("cofi train r.csv -o m -q --epochs 3 %s", options);
}

static double figure_of_m(const char *key)
{
    return json_figure(succeed("cofi info m --json"), key);
}

static void stop_an_update_in_place(void)
{
    write_file("monday.csv", "user,item,rating\nmonday,1,4\n");
    write_file("gone", "7\n");
    cofi_update_options options = cofi_update_defaults();
    options.force = true;
    options.remove_users.path = "gone";
    options.run.runtime.on_progress = stop_at_once;
    cr_assert_eq(cofi_update("m", &(cofi_input){"monday.csv"}, "m", &options, NULL, &error),
                 COFI_CANCELLED);
}

Test(later_input, does_not_drop_an_update_that_was_stopped)
{
    train_stars("");
    stop_an_update_in_place();
    write_file("tuesday.csv", "user,item,rating\ntuesday,1,2\n");
    expect_failure("cofi update m tuesday.csv -o m --force", 1, "cofi resume m");
    expect_failure("cofi update m tuesday.csv -o next", 1, "cofi resume m");
    succeed("cofi update m monday.csv --remove-users gone -o m --force && "
            "cofi update m tuesday.csv -o m --force");
    cr_assert_eq(figure_of_m("users"), 200 + 2 - 1);
}

Test(later_input, does_not_drop_a_retraining_that_was_stopped)
{
    train_stars("");
    cofi_train_options options = cofi_train_defaults();
    options.force = true;
    options.run.runtime.on_progress = stop_at_once;
    cr_assert_eq(cofi_train(&(cofi_input){"r.csv"}, "m", &options, NULL, &error), COFI_CANCELLED);
    write_file("new.csv", "user,item,rating\nnew,1,2\n");
    expect_failure("cofi update m new.csv -o m --force", 1, "cofi resume m");
}

Test(later_input, is_read_with_the_options_of_the_first)
{
    write_file("r.csv", "x,a,4\ny,a,-1\ny,b,2\n");
    write_file("new.csv", "x,c,-1\ny,b,4\nx,d,3\n");
    succeed("cofi train r.csv -o m -q --transpose --missing -1 --duplicates mean && "
            "cofi update m new.csv -o m --force -q");
    cr_assert_eq(figure_of_m("users"), 3);
    cr_assert_eq(figure_of_m("items"), 2);
    cr_assert_float_eq(figure_of_m("mean"), (4 + 3 + 3) / 3.0, 1e-6);

    write_file("plain.csv", "e,x,5\n");
    succeed("cofi update m plain.csv -o m --force -q --user-column 1");
    cr_assert_eq(figure_of_m("users"), 4);
}

Test(later_input, stops_at_a_rating_far_off_the_scale)
{
    train_stars("");
    write_file("new.csv", "user,item,rating\n1,1,4\n1,2,80\n");
    const char *const commands[] = {"cofi update m new.csv -o next", "cofi eval m new.csv",
                                    "cofi recommend m --ratings new.csv",
                                    "cofi train r.csv -o other --validate new.csv"};
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        expect_failure(commands[i], 1, "new.csv:3: rating \"80\" is far off the scale");
    succeed("cofi update m new.csv -o next --missing 80");
}

Test(later_input, changes_nothing_when_it_has_no_rows)
{
    train_stars("");
    digest before = digest_of("m");
    write_file("new.csv", "user,item,rating\n");
    succeed("cofi update m new.csv -o m --force");
    assert_digest("m", before);
}

Test(later_input, stops_at_an_earlier_file_that_may_be_a_change_back)
{
    train_stars("");
    write_file("low.csv", "1,1,1\n");
    write_file("high.csv", "1,1,5\n");
    succeed("for f in low high high; do cofi update m $f.csv -o m --force || exit; done");
    expect_failure("cofi update m low.csv -o m --force", 1, "already merged");
}

Test(later_input, leaves_no_model_more_readable_than_its_ratings)
{
    make_ratings("r.csv", 50, 20, 300);
    write_file("new.csv", "1,1,4\n");
    const char *modes = succeed(
        "umask 022 && cofi train r.csv -o open -q >/dev/null && chmod 600 r.csv && "
        "{ cofi convert r.csv -o data && cofi train data -o m && cofi update m new.csv -o next && "
        "cofi train - -o piped < r.csv; } >/dev/null && stat -c %%a open data m next piped | "
        "xargs");
    cr_assert_str_eq(modes, "755 700 700 700 700\n");
}
