#include "support/support.h"

SUITE(manners);

Test(manners, wrong_usage_exits_with_2)
{
    expect_failure("cofi", 2, "Usage");
    expect_failure("cofi trian", 2, "no command \"trian\"");
    expect_failure("cofi train r.csv", 2, "--output MODEL is required");
    expect_failure("cofi eval m", 2, "expected MODEL TEST");
    expect_failure("cofi info m --force", 1, "cannot open m");
    expect_failure("cofi info a b", 2, "too many");
    expect_failure("cofi train r.csv -o m --rank 1025", 2, "--rank must be from 1 to 1024");
    expect_failure("cofi train r.csv -o m --rank 0", 2, "--rank takes");
    expect_failure("cofi train r.csv -o m --lambda -1", 2, "--lambda must be");
    expect_failure("cofi train r.csv -o m --learning-rate nan", 2, "takes a number");
    expect_failure("cofi train r.csv -o m --memory lots", 2, "256M");
    expect_failure("cofi train r.csv -o m --memory 256", 2, "with its unit");
    expect_failure("cofi train r.csv -o m --model plain --lambda-bias 1", 2, "only --model biased");
    expect_failure("cofi train r.csv -o m", 1, "cannot open r.csv");
    assert_contains(succeed("cofi train --help"), "--lambda-per-rating");
    assert_contains(succeed("cofi help train"), "--lambda-per-rating");
    expect_failure("cofi help trian", 2, "no command \"trian\"");
}

/* argp misplaces an indent if it wraps a line just as its buffer fills, so rewording can cure it.
 */
Test(manners, the_help_of_every_option_is_lined_up)
{
    succeed("for command in $(cofi --help | awk '/^  [a-z]/ { print $1 }'); do "
            "cofi $command --help | sed -n '/^ /,/^$/p'; done > help && grep -q -e --format help");
    cr_assert_str_eq(run("grep -Ev '^$|^  (-., |    )--|^ {29}[^ ]' help")->out, "");
}

Test(manners, a_pipe_gets_csv_and_a_terminal_gets_tables_and_a_bar)
{
    const char *piped = succeed(
        "cofi train %s/datasets/sample-train.csv -o m --epochs 2 2>log; cat log", SOURCE_FOLDER);
    cr_assert(strncmp(piped, "epoch,seconds,train_rmse,validation_rmse\n1,", 43) == 0, "%s", piped);
    cr_assert_not(strpbrk(piped, "\r\033"));

    const char *shown =
        succeed("TERM=xterm script -qec 'cofi resume m --epochs 4; cofi info m' /dev/null");
    assert_contains(shown, "epoch           seconds         train_rmse");
    assert_contains(shown, "\rtraining");
    assert_contains(shown, "epochs_done        4");
    cr_assert_str_eq(succeed("cofi resume m --epochs 5 --quiet 2>&1"), "");
}

Test(manners, ids_stay_text_in_every_format)
{
    write_file("r.csv", "\"a,\"\"b\",=1+1,1\n\033[2Jc,caf\xE9,1\n-7,caf\xC3\xA9,1\n");
    succeed("cofi train r.csv -o m --values ratings");
    cr_assert_str_eq(succeed("cofi predict m r.csv"), "user,item,prediction\n"
                                                      "\"a,\"\"b\",\"'=1+1\",1.000000\n"
                                                      "\"\033[2Jc\",caf\xE9,1.000000\n"
                                                      "-7,caf\xC3\xA9,1.000000\n");
    cr_assert_str_eq(
        succeed("cofi predict m r.csv --json"),
        "{\"user\": \"a,\\\"b\", \"item\": \"=1+1\", \"prediction\": 1.000000}\n"
        "{\"user\": \"\\u001b[2Jc\", \"item\": \"caf\\u00e9\", \"prediction\": 1.000000}\n"
        "{\"user\": \"-7\", \"item\": \"caf\xC3\xA9\", \"prediction\": 1.000000}\n");
    assert_contains(succeed("script -qec 'cofi predict m r.csv' /dev/null"), "?[2Jc");
}

Test(manners, nothing_is_ignored_or_invented_in_silence)
{
    write_file("r.csv", "1,2,3\n#N/A,3,4\n2,3,4\n");
    expect_failure("cofi convert r.csv -o data", 0, "skipped 1 rows that start with #");
    expect_failure("cofi train data -o m --missing 4", 2, "already converted");
    expect_failure("cofi train data -o m && echo 1,2 | cofi eval m -", 1,
                   "no ratings to compare with");
}

Test(manners, a_failed_write_of_results_is_an_error)
{
    write_file("r.csv", "a,x,1\n");
    expect_failure("cofi train r.csv -o m -q && cofi predict m r.csv > /dev/full", 1,
                   "No space left");
}

Test(manners, hundreds_of_tiles_need_few_descriptors)
{
    make_ratings("r.csv", 300000, 200000, 320000);
    const char *store = succeed("ulimit -n 32 && cofi convert r.csv -o data --json --threads 7");
    cr_assert_gt(json_figure(store, "user_blocks") * json_figure(store, "item_blocks"), 200);
    succeed("ulimit -n 32 && cofi train r.csv -o m --rank 2 --epochs 1 --validate r.csv --threads "
            "7 && cofi eval m r.csv");
}
