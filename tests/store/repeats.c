#include "support/support.h"

SUITE(repeats);

Test(repeats, go_by_time_and_then_by_order)
{
    write_file("r.csv",
               "user,item,rating,review_date\na,x,1,2024-03-01\na,x,5,2024-02-29T23:00Z\nb,x,2,"
               "1700000000\nb,x,3,1700000000\n");
    cr_assert_str_eq(stored("r.csv"), "a,x,1 b,x,3 ");
    cr_assert_str_eq(stored("r.csv --time-column none"), "a,x,5 b,x,3 ");
    cr_assert_str_eq(stored("r.csv --duplicates mean"), "a,x,3 b,x,2.5 ");
    cr_assert_str_eq(stored("r.csv --duplicates sum"), "a,x,6 b,x,5 ");
    write_file("undated.csv", "a,x,4\n");
    cr_assert_str_eq(stored("r.csv undated.csv"), "a,x,4 b,x,3 ");
    expect_failure("echo c,y,1 | cofi convert - r.csv -o x --duplicates error", 1,
                   "this pair is already rated, at r.csv:");
}

Test(repeats, far_apart_in_a_big_file_are_still_found)
{
    make_ratings("filler.csv", 9000, 900, 700000);
    succeed("{ echo a,x,1,1700000001; tail -n +2 filler.csv | sed 's/$/,1700000000/'; echo "
            "a,x,5,1700000000; } > r.csv");
    cr_assert_str_eq(succeed("cofi convert r.csv -o data -q && cofi export data | grep ^a"),
                     "a,x,1\n");
    expect_failure("cofi convert r.csv -o x --duplicates error", 1,
                   "r.csv:700002: this pair is already rated, at r.csv:1");
}

Test(repeats, average_exactly_enough_over_more_rows_than_a_bucket_holds)
{
    succeed("seq 0 999999 | awk '{ print \"a,x,\" ($1 < 500000 ? 1 : 4) }' > r.csv");
    cr_assert_float_eq(
        json_figure(succeed("cofi convert r.csv -o data --force --duplicates mean --json"), "mean"),
        2.5, 1e-6);
    succeed(
        "head -n 17000000 <(yes a,x,1) | cofi convert - -o data --force --duplicates sum --json "
        "| grep -q '\"max\": 17000000'");
}

Test(repeats, need_a_readable_time_only_when_it_decides)
{
    write_file("r.csv", "user,item,rating,time\na,x,1,soon\nb,x,2,\nb,x,2,5\n");
    cr_assert_str_eq(stored("r.csv"), "a,x,1 b,x,2 ");
    expect_failure("echo a,x,3,7 >> r.csv; cofi convert r.csv -o x", 1,
                   "r.csv:2: the time cannot be read");
}

Test(repeats, take_eight_digits_for_a_date_only_among_dates)
{
    write_file("r.csv",
               "user,item,rating,date\na,x,1,20240301\na,x,5,2024-02-29\nb,x,2,2024-03-02\n"
               "b,x,3,20240301\n");
    cr_assert_str_eq(stored("r.csv"), "a,x,1 b,x,2 ");
    expect_failure("cofi split r.csv --by time --train a --test b", 1,
                   "r.csv: the times mix dates");
    write_file("r.csv", "user,item,rating,time\na,x,1,20240199\na,x,5,20240131\n");
    cr_assert_str_eq(stored("r.csv"), "a,x,1 ");
}
